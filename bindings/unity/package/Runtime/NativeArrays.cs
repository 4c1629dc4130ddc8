#nullable enable

using Unity.Collections;
using Unity.Collections.LowLevel.Unsafe;
using UnityEngine;

namespace Cullis.Unity
{
    /// <summary>Lets the library read native arrays in place. Complete any job that writes to one first.</summary>
    public static unsafe class NativeArrays
    {
        /// <summary>For any array of <see cref="InstanceData"/>, or a list of instances.</summary>
        public static StridedSpan<T> AsStrided<T>(this NativeArray<T> values) where T : unmanaged =>
            values.AsReadOnlySpan();

        /// <summary>The same with the slice's stride, as for one field of each element.</summary>
        public static StridedSpan<T> AsStrided<T>(this NativeSlice<T> values) where T : unmanaged =>
            Strided.Span((T*)values.GetUnsafeReadOnlyPtr(), values.Length, values.Stride);

        /// <summary>From <c>Matrix4x4</c>, <c>float4x4</c> or <c>float3x4</c>.</summary>
        public static TransformSpan AsTransforms<T>(this NativeArray<T> matrices) where T : unmanaged =>
            TransformSpan.Of(matrices.AsStrided(), LayoutOf<T>());

        /// <inheritdoc cref="AsTransforms{T}(NativeArray{T})"/>
        public static TransformSpan AsTransforms<T>(this NativeSlice<T> matrices) where T : unmanaged =>
            TransformSpan.Of(matrices.AsStrided(), LayoutOf<T>());

        private static MatrixLayout LayoutOf<T>() where T : unmanaged =>
            sizeof(T) < sizeof(Matrix4x4) ? MatrixLayout.Columns3x4 : MatrixLayout.Columns4x4;
    }
}
