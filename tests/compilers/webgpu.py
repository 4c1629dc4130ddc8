"""webgpu.py FOLDER has Chromium make a pipeline of each WGSL file there, on a device with WebGPU's default limits."""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

SCRIPT = """
const report = (verdict, name, detail = "") => console.log(`@@${verdict} ${name} ${detail.replaceAll("\\n", " ")}@@`);
try {
    const device = await (await navigator.gpu.requestAdapter()).requestDevice();
    await Promise.all(Object.entries(kernels).map(async ([name, code]) => {
        const module = device.createShaderModule({code});
        const said = (await module.getCompilationInfo()).messages.map(it => `${it.lineNum}: ${it.message}`).join();
        await device.createComputePipelineAsync({layout: "auto", compute: {module}}).then(
            () => report(said ? "warned" : "made", name, said),
            error => report("refused", name, said || error.message));
    }));
} finally {
    report("end", "");
}
"""
# Only Tint's analysis of uniformity refuses this.
CONTROL = """@compute @workgroup_size(2) fn main(@builtin(local_invocation_index) index: u32) {
    if index == 0 { workgroupBarrier(); }
}"""

kernels = {file.stem: file.read_text() for file in Path(sys.argv[1]).glob("*.wgsl")}
verdicts = {}
with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
    page = Path(folder, "page.html")
    sources = json.dumps(kernels | {"control": CONTROL})
    page.write_text(f"<script type=module>const kernels = {sources};{SCRIPT}</script>")
    command = ["timeout", "900", "chromium", "--headless", "--enable-logging=stderr", f"--user-data-dir={folder}"]
    command += ["--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader", "--use-angle=swiftshader"]
    command += ["--disable-gpu-watchdog", "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    # Chromium does not start as root with its sandbox. The page is the one above.
    command += ["--no-sandbox"] if os.geteuid() == 0 else []
    with subprocess.Popen([*command, page.as_uri()], stderr=subprocess.PIPE, text=True) as browser:
        for found in filter(None, (re.search(r"@@(\w+) (\w*) (.*)@@", line) for line in browser.stderr)):
            if found[1] == "end":
                break
            verdicts[found[2]] = found[1], found[3]
        browser.terminate()

assert "uniform control flow" in verdicts.get("control", ("", ""))[1], f"the control was not refused: {verdicts}"
wrong = {name: verdicts.get(name) for name in kernels if verdicts.get(name) != ("made", "")}
for name, verdict in wrong.items():
    print(f"  {name}: {verdict}")
print(f"  {len(kernels) - len(wrong)} of {len(kernels)} pipelines made")
sys.exit(bool(wrong or not kernels))
