using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.InteropServices;
using Cullis.Interop;
using static Cullis.Tests.Assert;

namespace Cullis.Tests
{
    internal static unsafe class RawTests
    {
        private const BindingFlags Fields = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;
        private const BindingFlags Statics = BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic;
        private static readonly Type[] Types = typeof(Native).Assembly.GetTypes();

        /// <summary>The lines of one kind that the program from layouts.py printed, split into words.</summary>
        private static string[][] FromC(string kind)
        {
            string[][] rows = File.ReadLines(Path.Combine(AppContext.BaseDirectory, "layouts.txt"))
                .Select(line => line.Split(' '))
                .Where(words => words[0] == kind)
                .ToArray();
            True(rows.Length > 30, $"there are lines of the kind '{kind}'");
            return rows;
        }

        private static string Folded(string name) =>
            name.ToLowerInvariant().Replace("cullis_", "").Replace("_", "").Replace("structsize", "size");

        /// <summary>Where there is a twin of the same name, the raw layer has the one that C sees.</summary>
        private static Type StructNamed(string name) =>
            Types.SingleOrDefault(type => type.Name == name)
            ?? Types.SingleOrDefault(type => Folded(type.Name) == Folded(name))
            ?? Types.SingleOrDefault(type => Folded(type.Name) == Folded(name) + "desc")
            ?? Types.Single(type => Folded(type.Name) == "instance" + Folded(name));

        public static void EverySizeAndOffsetIsTheCCompilers()
        {
            string[][] fields = FromC("field");
            foreach (string[] row in FromC("struct"))
            {
                Type type = StructNamed(row[1]);
                Equal(SizeOf(type), int.Parse(row[2]), $"the size of {row[1]}");
                Equal(Marshal.SizeOf(type), int.Parse(row[2]), $"the marshalled size of {row[1]}");
                IEnumerable<string> own = type.GetFields(Fields)
                    .OrderBy(OffsetOf)
                    .Select(field => $"{Folded(field.Name)} {OffsetOf(field)} {SizeOf(field.FieldType)}");
                Same(own, fields.Where(c => c[1] == row[1]).Select(c => $"{Folded(c[2])} {c[3]} {c[4]}").ToArray());
            }
        }

        public static void EveryConstantIsTheCCompilers()
        {
            foreach (string[] row in FromC("constant"))
            {
                string[] path = row[1].Split('.');
                object value = Types.Single(type => type.Name == path[0]).GetField(path[1])!.GetRawConstantValue()!;
                Equal(Convert.ToInt64(value), long.Parse(row[2]), row[1]);
            }
        }

        public static void EveryFunctionIsExportedAndTakesOnlyWhatBurstCanPass()
        {
            MethodInfo[] functions = typeof(Native).GetMethods(Statics);
            Same(functions.Select(each => each.Name).OrderBy(name => name, StringComparer.Ordinal),
                FromC("function").Select(row => row[1]).OrderBy(name => name, StringComparer.Ordinal).ToArray());
            foreach (MethodInfo function in functions)
            {
                Marshal.Prelink(function);
                foreach (Type type in function.GetParameters().Select(p => p.ParameterType).Append(function.ReturnType))
                {
                    bool scalar = type.IsPrimitive || type.IsEnum || type.IsPointer || type == typeof(void);
                    True(scalar && IsBlittable(type), $"{function.Name} passes {type} as it is");
                }
            }
        }

        public static void EveryCallbackIsStaticAndMarkedForAot()
        {
            Delegate[] callbacks = Types
                .SelectMany(type => type.GetFields(Statics))
                .Where(field => field.FieldType.IsDefined(typeof(UnmanagedFunctionPointerAttribute)))
                .Select(field => (Delegate)field.GetValue(null)!)
                .ToArray();
            // The allocators of Vulkan and Direct3D 12 have the same signatures, and share their callbacks.
            IEnumerable<string?> signatures = Types
                .Where(type => type.IsDefined(typeof(UnmanagedFunctionPointerAttribute)))
                .Select(type => type.GetMethod("Invoke")!.ToString());
            Equal(callbacks.Length, signatures.Distinct().Count());
            foreach (Delegate callback in callbacks)
            {
                CustomAttributeData mark = callback.Method.CustomAttributes
                    .Single(each => each.AttributeType.Name == "MonoPInvokeCallbackAttribute");
                True(callback.Method.IsStatic && callback.GetType().Equals(mark.ConstructorArguments[0].Value));
            }
        }

        public static void TheRawLayerWorksOnTheSameObjects()
        {
            using var world = new World();
            InstanceRange ids = world.Add(World.Four);
            InstanceFlags flags = InstanceFlags.NeverCull;
            var data = new cullis_instance_data { flags = { data = &flags, repeat = 1 } };
            cullis_scene* scene = world.Scene.Pointer;
            Result unsized = Native.cullis_instances_patch(scene, ids[2].Value, 2, &data);
            Fails(Result.InvalidArgument, "data.size is 0", () => CullisException.Check(unsized));
            data.size = (uint)sizeof(cullis_instance_data);
            CullisException.Check(Native.cullis_instances_patch(scene, ids[2].Value, 2, &data));
            Same(world.Settled(), 0u, 2u, 3u);
        }

        private static bool IsBlittable(Type type)
        {
            if (type.IsPointer)
                return IsBlittable(type.GetElementType()!);
            if (type.IsPrimitive || type.IsEnum || type == typeof(void))
                return type != typeof(bool) && type != typeof(char);
            return type.IsValueType && !type.IsAutoLayout && !type.IsGenericType
                && type.GetFields(Fields).All(field => IsBlittable(field.FieldType));
        }

        // The library gets pointers to managed memory, so these measure that, and not what the marshaller would make.
        private static int SizeOf(Type type) =>
            Evaluate(il => il.Emit(OpCodes.Sizeof, type.IsPointer ? typeof(IntPtr) : type));

        private static int OffsetOf(FieldInfo field) => Evaluate(il =>
        {
            LocalBuilder value = il.DeclareLocal(field.DeclaringType!);
            il.Emit(OpCodes.Ldloca, value);
            il.Emit(OpCodes.Ldflda, field);
            il.Emit(OpCodes.Ldloca, value);
            il.Emit(OpCodes.Sub);
            il.Emit(OpCodes.Conv_I4);
        });

        private static int Evaluate(Action<ILGenerator> emit)
        {
            var method = new DynamicMethod("Evaluate", typeof(int), null, typeof(RawTests), skipVisibility: true);
            emit(method.GetILGenerator());
            method.GetILGenerator().Emit(OpCodes.Ret);
            return (int)method.Invoke(null, null)!;
        }
    }
}
