//! Reads `shaders/variants.toml`, links each variant that it lists, and gives the table to Rust.

use crate::Result;
use heck::ToUpperCamelCase;
use serde::Deserialize;
use std::{collections::BTreeMap, fmt::Write, fs};
use wesl::{CompileOptions, Feature, Features, FileResolver, NoMangler, syntax::TranslationUnit};

#[derive(Deserialize)]
pub struct Table {
    conditions: Vec<String>,
    /// By folder and file.
    #[serde(flatten)]
    shaders: BTreeMap<String, BTreeMap<String, Shader>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Shader {
    #[serde(default = "unconditional")]
    features: Vec<String>,
    #[serde(default = "unconditional")]
    variants: Vec<String>,
    #[serde(default)]
    defines: Vec<String>,
}

fn unconditional() -> Vec<String> {
    vec![String::new()]
}

pub struct Variant<'a> {
    /// The kernel's: the file's, and then the conditions if the file has several variants.
    pub name: String,
    /// As an import names it.
    pub module: String,
    pub conditions: Vec<&'a str>,
    defines: &'a [String],
}

impl Variant<'_> {
    /// All that is on for its `@if`s.
    pub fn flags(&self) -> Vec<&str> {
        self.conditions.iter().copied().chain(self.defines.iter().map(String::as_str)).collect()
    }
}

impl Shader {
    fn variants<'a>(&'a self, folder: &'a str, file: &'a str) -> impl Iterator<Item = Variant<'a>> {
        self.variants.iter().map(move |words| {
            let conditions = Vec::from_iter(words.split_whitespace());
            let suffixes = conditions.iter().filter(|_| self.variants.len() > 1);
            let name = suffixes.fold(file.to_owned(), |name, it| format!("{name}_{}", it.to_lowercase()));
            Variant { name, module: format!("{folder}::{file}"), conditions, defines: &self.defines }
        })
    }
}

impl Table {
    pub fn read() -> Result<Self> {
        Ok(toml::from_str(&fs::read_to_string("shaders/variants.toml")?)?)
    }

    pub fn folders(&self) -> impl Iterator<Item = &str> {
        self.shaders.keys().map(String::as_str)
    }

    fn shaders(&self) -> impl Iterator<Item = (&String, &String, &Shader)> {
        self.shaders.iter().flat_map(|(folder, files)| files.iter().map(move |(file, shader)| (folder, file, shader)))
    }

    pub fn variants(&self) -> impl Iterator<Item = Variant<'_>> {
        self.shaders().flat_map(|(folder, file, shader)| shader.variants(folder, file))
    }

    /// A module's entry point, and all that it uses under those conditions.
    pub fn link(&self, module: &str, conditions: &[&str]) -> Result<TranslationUnit> {
        let defines = self.shaders().flat_map(|(.., shader)| &shader.defines);
        let known = self.conditions.iter().chain(defines).map(String::as_str).chain(["VULKAN"]);
        let flags = known.map(|it| (it.to_owned(), conditions.contains(&it).into())).collect();
        link(module, &CompileOptions { features: Features { default: Feature::Error, flags }, ..Default::default() })
    }

    /// All that a module declares.
    pub fn link_whole(&self, module: &str) -> Result<TranslationUnit> {
        link(module, &CompileOptions { keep_root: true, ..Default::default() })
    }

    /// For `chain/common/kernels.rs`.
    pub fn to_rust(&self) -> Result<String> {
        let flags = |of: &str, words: &str| {
            words.split_whitespace().fold(format!("{of}::empty()"), |all, word| format!("{all}.union({of}::{word})"))
        };
        let (mut conditions, mut names, mut rows) = (String::new(), String::new(), String::new());
        for (bit, name) in self.conditions.iter().enumerate() {
            write!(conditions, "const {name} = 1 << {bit}; ")?;
        }
        for (folder, file, shader) in self.shaders() {
            let name = file.to_upper_camel_case();
            let features = String::from_iter(shader.features.iter().map(|words| flags("Features", words) + ", "));
            let variants = String::from_iter(shader.variants(folder, file).map(|it| {
                format!(
                    "({}, Kernel::{}), ",
                    flags("Conditions", &it.conditions.join(" ")),
                    it.name.to_upper_camel_case()
                )
            }));
            write!(names, "{name}, ")?;
            writeln!(rows, "    Row {{ shader: Shader::{name}, features: &[{features}], variants: &[{variants}] }},")?;
        }
        Ok(format!(
            "bitflags::bitflags! {{
    /// What holds for a dispatch, and chooses its variant.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Conditions: u32 {{ {conditions} }}
}}
/// A file of `shaders/` that has an entry point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shader {{ {names} }}
static TABLE: &[Row] = &[\n{rows}];\n"
        ))
    }
}

/// Names are kept as they are, since hosts see those of the bindings. Two alike in one kernel are an error.
fn link(module: &str, options: &CompileOptions) -> Result<TranslationUnit> {
    let root = format!("package::{module}").parse()?;
    let linked = wesl::compile_sourcemap(&root, &FileResolver::new("shaders"), &NoMangler, options);
    Ok(linked.inspect_err(|error| eprintln!("{error}")).map_err(|_| format!("{module} does not link"))?.syntax)
}
