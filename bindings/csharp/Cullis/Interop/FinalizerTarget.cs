#nullable enable

using System;

namespace Cullis.Interop
{
    /// <summary>
    /// Where the finalizers of a context, or of a scene and its views, leave their work. It moves with the scene.
    /// </summary>
    internal sealed class FinalizerTarget
    {
        private readonly object gate = new();
        private Orphans? orphans;

        /// <param name="orphans">The context's, or null unless that is on a host's device.</param>
        public FinalizerTarget(Orphans? orphans) => this.orphans = orphans;

        public void Collect(IntPtr pointer, Action<IntPtr> destroy)
        {
            lock (gate)
            {
                if (orphans == null || !orphans.Adopt(pointer, destroy))
                    destroy(pointer);
            }
        }

        /// <summary>Holds the finalizers back while <paramref name="attach"/> runs. If that throws, it stays.</summary>
        public void Move(Orphans? to, Action attach)
        {
            lock (gate)
            {
                // A view that waits there would move too, and the old context would destroy it on the new one's device.
                orphans?.Destroy();
                attach();
                orphans = to;
            }
        }
    }
}
