//! The list of kernels, held against their own code.

use cullis::{BindingUse, KernelId, Language, kernels};
use naga::{AddressSpace, ImageClass, StorageAccess, TypeInner};
use std::collections::HashSet;

fn text(kernel: KernelId, language: Language) -> String {
    String::from_utf8(kernel.code(language)).unwrap()
}

#[test]
fn each_kernel_has_its_own_index_name_and_hash() {
    let count = kernels().count();
    assert!(count > 20 && kernels().map(KernelId::index).eq(0..count as u32));
    assert_eq!(HashSet::<_>::from_iter(kernels().map(KernelId::name)).len(), count);
    assert_eq!(HashSet::<_>::from_iter(kernels().map(KernelId::hash)).len(), count);
}

#[test]
fn the_tables_are_what_the_wgsl_declares() {
    for kernel in kernels() {
        let module = naga::front::wgsl::parse_str(&text(kernel, Language::Wgsl)).unwrap();
        let entries = Vec::from_iter(module.entry_points.iter().map(|it| (it.name.as_str(), it.workgroup_size)));
        assert_eq!(entries, [("main", kernel.workgroup_size())]);
        let bound = module.global_variables.iter().filter_map(|(_, variable)| {
            let (binding, inner) = (variable.binding?, &module.types[variable.ty].inner);
            let (access, size) = match (variable.space, inner) {
                (AddressSpace::Storage { access: StorageAccess::LOAD }, _) => (BindingUse::Read, 0),
                (AddressSpace::Storage { .. }, _) => (BindingUse::Write, 0),
                (AddressSpace::Uniform, _) => (BindingUse::Uniform, inner.size(module.to_ctx())),
                (_, TypeInner::Image { class: ImageClass::Sampled { multi: false, .. }, .. }) => (BindingUse::Depth, 0),
                (_, TypeInner::Image { class: ImageClass::Sampled { .. }, .. }) => (BindingUse::MultisampledDepth, 0),
                other => panic!("{} binds {other:?}", kernel.name()),
            };
            Some((binding.group, binding.binding, variable.name.as_deref()?, access, size))
        });
        let mut bound = Vec::from_iter(bound);
        bound.sort_by_key(|row| row.1);
        let listed = kernel.bindings().zip(0..).map(|(it, number)| (0, number, it.name, it.access, it.uniform_size));
        assert_eq!(bound, Vec::from_iter(listed), "{}", kernel.name());
    }
}

/// This is all that is checked of the MSL, which needs Apple's compiler.
#[test]
fn the_hlsl_and_msl_have_each_binding_at_its_number_and_no_other() {
    for kernel in kernels() {
        let (hlsl, msl, name) = (text(kernel, Language::Hlsl), text(kernel, Language::Msl), kernel.name());
        for (number, binding) in kernel.bindings().enumerate() {
            let (register, attribute) = match binding.access {
                BindingUse::Read => ('t', "buffer"),
                BindingUse::Write => ('u', "buffer"),
                BindingUse::Uniform => ('b', "buffer"),
                _ => ('t', "texture"),
            };
            assert!(hlsl.contains(&format!("register({register}{number})")), "{name}: {binding:?}");
            assert!(msl.contains(&format!("[[{attribute}({number})]]")), "{name}: {binding:?}");
        }
        let counts =
            [hlsl.matches("register(").count(), msl.matches("[[buffer(").chain(msl.matches("[[texture(")).count()];
        assert_eq!(counts, [kernel.bindings().count(); 2], "{name}");
        let [x, y, z] = kernel.workgroup_size();
        assert!(hlsl.contains(&format!("[numthreads({x}, {y}, {z})]\nvoid main(")), "{name}");
        assert_eq!(msl.matches("kernel void main_(").count(), 1, "{name}");
    }
}
