#nullable enable

using System;
using System.Runtime.InteropServices;

namespace Cullis.Interop
{
    /// <summary>Owns one object of the library, which lets them be destroyed in any order.</summary>
    internal sealed class Handle : SafeHandle
    {
        private readonly Action<IntPtr> destroy;
        private readonly FinalizerTarget target;
        private bool finalizing;

        public unsafe Handle(void* pointer, Action<IntPtr> destroy, FinalizerTarget target) : base(IntPtr.Zero, true)
        {
            this.destroy = destroy;
            this.target = target;
            SetHandle((IntPtr)pointer);
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override void Dispose(bool disposing)
        {
            finalizing = !disposing;
            base.Dispose(disposing);
        }

        protected override bool ReleaseHandle()
        {
            if (finalizing)
                target.Collect(handle, destroy);
            else
                destroy(handle);
            return true;
        }
    }

    /// <summary>Keeps an object from being destroyed, by any thread or by the finalizer, during a call.</summary>
    internal readonly unsafe ref struct Lease<T> where T : unmanaged
    {
        public readonly Handle Handle;

        public Lease(Handle handle) => Handle = handle;

        public static implicit operator T*(Lease<T> lease) => (T*)lease.Handle.DangerousGetHandle();

        public void Dispose() => Handle.DangerousRelease();
    }
}
