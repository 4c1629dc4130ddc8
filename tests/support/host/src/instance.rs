//! The loader, the instance and the validation layer's messages.

use std::ffi::{CStr, c_void};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use ash::{ext::debug_utils, vk};

const LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

type Messages = Mutex<Vec<String>>;

/// Locks `mutex` even if a failed test poisoned it, so that one failure does not cause others.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Keeps parallel tests from loading and unloading drivers and layers at the same moment.
pub(crate) fn lock_loader() -> MutexGuard<'static, ()> {
    static LOADER: Mutex<()> = Mutex::new(());
    lock(&LOADER)
}

pub(crate) struct Instance {
    pub entry: ash::Entry,
    pub raw: ash::Instance,
    owned: bool,
    messenger: Option<vk::DebugUtilsMessengerEXT>,
    /// Boxed, since the layer holds its address.
    messages: Box<Messages>,
}

impl Instance {
    pub fn open(validation: bool, labels: bool) -> Result<Self, String> {
        static ENTRY: OnceLock<Result<ash::Entry, String>> = OnceLock::new();
        // SAFETY: the system's loader is trusted, and stays loaded for the life of the process.
        let load = || unsafe { ash::Entry::load() }.map_err(|error| format!("no Vulkan loader: {error}"));
        let entry = ENTRY.get_or_init(load).clone()?;
        let _loader = lock_loader();

        let validation = validation && std::env::var_os("CULLIS_TEST_NO_LAYER").is_none();
        let (mut layers, mut extensions) = (Vec::new(), Vec::new());
        let checks = [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
        let mut checks = vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_1);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        if validation {
            require_layer(&entry)?;
            layers.push(LAYER.as_ptr());
            extensions.push(ash::ext::validation_features::NAME.as_ptr());
            info = info.push_next(&mut checks);
        }
        if validation || labels {
            extensions.push(debug_utils::NAME.as_ptr());
        }
        let info = info.enabled_layer_names(&layers).enabled_extension_names(&extensions);
        // SAFETY: everything that `info` points to outlives the call.
        let raw = unsafe { entry.create_instance(&info, None) }
            .map_err(|error| format!("cannot create a Vulkan 1.1 instance: {error}"))?;

        let messages = Box::<Messages>::default();
        let messenger = validation.then(|| listen(&entry, &raw, &messages));
        Ok(Self { entry, raw, owned: true, messenger, messages })
    }

    /// # Safety
    ///
    /// `instance` came from `get_instance_proc_addr`, and outlives the result.
    pub unsafe fn wrap(get_instance_proc_addr: vk::PFN_vkGetInstanceProcAddr, instance: vk::Instance) -> Self {
        let loader = ash::StaticFn { get_instance_proc_addr };
        // SAFETY: the caller vouches for both.
        let (raw, entry) = unsafe { (ash::Instance::load(&loader, instance), ash::Entry::from_static_fn(loader)) };
        Self { entry, raw, owned: false, messenger: None, messages: Box::default() }
    }

    pub fn validates(&self) -> bool {
        self.messenger.is_some()
    }

    pub fn take_messages(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.messages))
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        if self.owned {
            let _loader = lock_loader();
            // SAFETY: the device, which owns this instance, is already destroyed.
            unsafe {
                if let Some(messenger) = self.messenger {
                    debug_utils::Instance::new(&self.entry, &self.raw).destroy_debug_utils_messenger(messenger, None);
                }
                self.raw.destroy_instance(None);
            }
        }
        let unread = self.take_messages();
        assert!(unread.is_empty() || std::thread::panicking(), "validation failed:\n{}", unread.join("\n"));
    }
}

fn require_layer(entry: &ash::Entry) -> Result<(), String> {
    // SAFETY: a query with no preconditions.
    let layers = unsafe { entry.enumerate_instance_layer_properties() }.unwrap_or_default();
    if layers.iter().any(|layer| layer.layer_name_as_c_str() == Ok(LAYER)) {
        return Ok(());
    }
    Err(format!("{LAYER:?} is not installed: install it, or set CULLIS_TEST_NO_LAYER=1 to run without it"))
}

fn listen(entry: &ash::Entry, instance: &ash::Instance, messages: &Messages) -> vk::DebugUtilsMessengerEXT {
    use vk::DebugUtilsMessageSeverityFlagsEXT as Severity;
    let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
        .message_severity(Severity::WARNING | Severity::ERROR)
        .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
        .pfn_user_callback(Some(collect))
        .user_data(std::ptr::from_ref(messages).cast_mut().cast());
    // SAFETY: the extension is enabled, and `messages` outlives the messenger.
    unsafe { debug_utils::Instance::new(entry, instance).create_debug_utils_messenger(&info, None) }
        .expect("vkCreateDebugUtilsMessengerEXT")
}

unsafe extern "system" fn collect(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    messages: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data, and the pointer that `listen` gave it.
    let (id, text, messages) =
        unsafe { ((*data).message_id_name_as_c_str(), (*data).message_as_c_str(), &*messages.cast::<Messages>()) };
    let [id, text] = [id, text].map(|part| part.unwrap_or_default().to_string_lossy());
    lock(messages).push(format!("{id}: {text}"));
    vk::FALSE
}
