#nullable enable

using System;
using System.Buffers;
using Cullis.Interop;
using static Cullis.CullisException;
using static Cullis.Interop.Native;

namespace Cullis
{
    public sealed unsafe partial class Scene
    {
        /// <summary>
        /// Makes a page of a mesh with <see cref="MeshFlags.Streamed"/> resident. Its indices and vertices must be in
        /// place for the first frame that sees the next commit.
        /// </summary>
        /// <remarks>
        /// Pages may come in any order. One is drawn once the coarser pages that it needs are resident too.
        /// </remarks>
        public void LoadPage(MeshId mesh, uint page, in PageDesc desc)
        {
            using var scene = Lease();
            desc.Send(scene, mesh, page);
        }

        /// <summary>
        /// Stops drawing a page, from the next commit on. Keep its memory until <see cref="TakeReleasedPages"/> gives
        /// it. It throws if a finer page that is drawn needs this one.
        /// </summary>
        public void EvictPage(MeshId mesh, uint page)
        {
            using var scene = Lease();
            Check(cullis_page_evict(scene, mesh.Value, page));
        }

        /// <summary>
        /// Takes evicted pages that no unfinished frame can draw. Each is given once. Its memory is then free, and it
        /// can be loaded again. It never waits.
        /// </summary>
        /// <returns>The part of <paramref name="room"/> that was written.</returns>
        public Span<Page> TakeReleasedPages(Span<Page> room)
        {
            using var scene = Lease();
            uint count;
            fixed (Page* pages = room)
                Check(cullis_scene_released_pages(scene, pages, (uint)room.Length, (uint)sizeof(Page), &count));
            return room.Slice(0, (int)count);
        }
    }

    public sealed unsafe partial class View
    {
        /// <summary>The first pages of a list, going by the newest finished cull. It never waits.</summary>
        /// <returns>The part of <paramref name="room"/> that was written.</returns>
        public Span<Page> GetPages(PageList list, Span<Page> room)
        {
            using var lease = Lease();
            cullis_view* view = lease;
            return room.Slice(0, List(&view, 1, list, room));
        }

        /// <summary>The same for several views of one scene. Each page is there once.</summary>
        public static Span<Page> GetPages(ReadOnlySpan<View> views, PageList list, Span<Page> room)
        {
            Require.AtMost(views.Length, Library.MaxViews, "views");
            cullis_view** pointers = stackalloc cullis_view*[views.Length + 1];
            Handle[] handles = ArrayPool<Handle>.Shared.Rent(views.Length);
            int leased = 0;
            try
            {
                foreach (View view in views)
                {
                    var lease = (view ?? throw new ArgumentNullException($"views[{leased}]")).Lease();
                    pointers[leased] = lease;
                    handles[leased++] = lease.Handle;
                }
                return room.Slice(0, List(pointers, leased, list, room));
            }
            finally
            {
                for (int index = 0; index < leased; index++)
                    handles[index].DangerousRelease();
                ArrayPool<Handle>.Shared.Return(handles, clearArray: true);
            }
        }

        private static int List(cullis_view** views, int viewCount, PageList list, Span<Page> room)
        {
            uint count;
            fixed (Page* pages = room)
                Check(cullis_view_pages(
                    views, (uint)viewCount, list, pages, (uint)room.Length, (uint)sizeof(Page), &count));
            return (int)count;
        }
    }

    public unsafe ref partial struct PageDesc
    {
        internal readonly void Send(cullis_scene* scene, MeshId mesh, uint page)
        {
            using Pins? pins = Meshlets.IsEmpty ? null : new Pins();
            fixed (Part* parts = Parts)
            fixed (cullis_meshlets* meshlets = MeshletData.ToNative(Meshlets, Parts.Length, pins))
            {
                cullis_page_desc desc = Numbers();
                desc.parts = parts;
                desc.part_count = (uint)Parts.Length;
                desc.part_stride = (uint)Parts.Stride;
                desc.meshlets = meshlets;
                Check(cullis_page_load(scene, mesh.Value, page, &desc));
            }
        }
    }
}
