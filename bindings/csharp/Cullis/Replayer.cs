#nullable enable

using System;
using System.Collections.Generic;
using Cullis.Interop;
using static Cullis.CullisException;
using static Cullis.Interop.Native;

namespace Cullis
{
    /// <summary>
    /// Runs a context's stages through an engine's own GPU API. It keeps the pipelines, buffers and tags; a subclass
    /// makes the few calls that touch the device.
    /// </summary>
    /// <remarks>Use it from one thread at a time. Scenes may still be edited from any.</remarks>
    /// <typeparam name="TPipeline">What the engine makes of a kernel.</typeparam>
    /// <typeparam name="TResource">The engine's name for a buffer or a depth texture.</typeparam>
    public abstract unsafe partial class Replayer<TPipeline, TResource> : IDisposable
        where TPipeline : notnull where TResource : notnull
    {
        // Tags start above the library's ids, so that one table holds both and a range tells whose it is.
        private const ulong FirstTag = 1ul << 32;

        private readonly Dictionary<ulong, TResource> resources = new();
        private readonly Dictionary<int, TPipeline> pipelines = new();
        private ulong nextTag = FirstTag;

        /// <summary>Makes the context.</summary>
        /// <param name="desc">If its <see cref="ContextDesc.Replay"/> is left out, that takes the defaults.</param>
        protected Replayer(ContextDesc desc)
        {
            desc.Replay ??= default(ReplayDesc);
            Context = new Context(desc);
        }

        /// <summary>Its stages take no command buffer, and reach the GPU at the next <see cref="Run"/>.</summary>
        public Context Context { get; }

        /// <summary>Gives a tag to a storage buffer of the host's, and gives its first bytes as a range.</summary>
        public BufferRange Lend(TResource buffer, ulong size) => new(Tag(buffer), 0, size);

        /// <summary>Gives a tag to a depth texture of the host's, and describes it.</summary>
        public Depth LendDepth(TResource texture, DepthFormat format, int width, int height, int samples = 1) => new()
        {
            Format = format,
            Width = Require.Unsigned(width, nameof(width)),
            Height = Require.Unsigned(height, nameof(height)),
            Samples = Require.Unsigned(samples, nameof(samples)),
            Image = Tag(texture),
        };

        /// <summary>Forgets a lent buffer, once the stages that use it have been run. It stays the host's.</summary>
        public void TakeBack(BufferRange range) => Untag(range.Buffer);

        /// <summary>Forgets a lent texture, once the stages that use it have been run. It stays the host's.</summary>
        public void TakeBack(in Depth depth) => Untag(depth.Image);

        /// <summary>
        /// The buffer behind a range: one that was lent, or one of the library's whose stage has been run, as from
        /// <see cref="Scene.GetBuffer"/>.
        /// </summary>
        public TResource BufferOf(BufferRange range) => Find(range.Buffer);

        /// <summary>Destroys the context, and the buffers and pipelines that were made for it.</summary>
        public void Dispose()
        {
            if (Context.IsDisposed)
                return;
            Context.Dispose();
            foreach (KeyValuePair<ulong, TResource> each in resources)
            {
                if (each.Key < FirstTag)
                    DestroyBuffer(each.Value);
            }
            foreach (TPipeline pipeline in pipelines.Values)
                DestroyPipeline(pipeline);
            resources.Clear();
            pipelines.Clear();
            unmade.Clear();
            OnDisposed();
        }

        /// <summary>Hands over what <see cref="ReadBack"/> read. After disposal it does nothing.</summary>
        protected void Deliver(ulong ticket, ReadOnlySpan<byte> data)
        {
            if (Context.IsDisposed)
                return;
            using var context = Context.Lease();
            fixed (byte* bytes = data)
                Check(cullis_replay_deliver(context, ticket, bytes, (ulong)data.Length));
        }

        private ulong Tag(TResource resource)
        {
            if (Context.IsDisposed)
                throw new ObjectDisposedException(GetType().Name);
            if (resource is null)
                throw new ArgumentNullException(nameof(resource));
            // The library finds overlaps between ranges by their tags, so a buffer must have only one.
            foreach (KeyValuePair<ulong, TResource> each in resources)
            {
                if (EqualityComparer<TResource>.Default.Equals(each.Value, resource))
                    throw new ArgumentException("it is lent already; slice the range that it was given");
            }
            resources.Add(nextTag, resource);
            return nextTag++;
        }

        private void Untag(ulong tag)
        {
            if (!Context.IsDisposed && (tag < FirstTag || !resources.Remove(tag)))
                throw NotLent(tag);
        }

        private static CullisException NotLent(ulong tag) =>
            new(Result.InvalidId, $"0x{tag:x} was not lent to this replayer, or has been taken back");
    }
}
