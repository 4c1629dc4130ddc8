#nullable enable

using System;
using UnityEngine;

namespace Cullis.Unity
{
    /// <summary>A box around every place where an instance has been. Unity culls and fits shadow maps by it.</summary>
    internal sealed class Extent
    {
        private Vector3 min = Vector3.positiveInfinity, max = Vector3.negativeInfinity;
        private float scaleSquared;

        public bool IsEmpty => min.x > max.x;

        public void Include(ReadOnlySpan<Matrix4x4> transforms)
        {
            foreach (ref readonly Matrix4x4 m in transforms)
            {
                var origin = new Vector3(m.m03, m.m13, m.m23);
                (min, max) = (Vector3.Min(min, origin), Vector3.Max(max, origin));
                // Along a world axis, a point moves no further than its length times that row's.
                scaleSquared = Math.Max(scaleSquared, m.m00 * m.m00 + m.m01 * m.m01 + m.m02 * m.m02);
                scaleSquared = Math.Max(scaleSquared, m.m10 * m.m10 + m.m11 * m.m11 + m.m12 * m.m12);
                scaleSquared = Math.Max(scaleSquared, m.m20 * m.m20 + m.m21 * m.m21 + m.m22 * m.m22);
            }
        }

        /// <param name="reach">How far any vertex is from its origin, before the transform.</param>
        public UnityEngine.Bounds Around(float reach) =>
            new((min + max) * 0.5f, max - min + Vector3.one * (2 * reach * MathF.Sqrt(scaleSquared)));
    }
}
