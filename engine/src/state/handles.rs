//! Handles: values that cannot be serialized, such as textures. serde passes no context to a type, so they are kept
//! beside the tree, in thread-locals.

use std::any::Any;
use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use serde::de::Error as _;
use serde::ser::SerializeTupleStruct;
use serde::{Deserialize, Deserializer, Serializer};

/// The name by which the writer recognises a handle.
pub(super) const HANDLE: &str = "engine::Handle";

/// A clone of the value behind a handle.
pub(crate) type Object = Rc<dyn Any>;

/// Says how to make a handle's value again: its kind, such as `"texture"`, and then such things as its path.
/// It is empty for a value that has no source.
pub(crate) type Source = Vec<String>;

/// The handles that were met while one tree was written, by their ids.
#[derive(Default)]
pub(crate) struct Handles {
    pub(super) objects: HashMap<u64, Object>,
    /// Whether some value cannot be stored at this moment, such as a job that is under way.
    pub is_postponed: bool,
}

thread_local! {
    static COLLECTED: RefCell<Option<Handles>> = const { RefCell::new(None) };
    static LENT: RefCell<Vec<Object>> = const { RefCell::new(Vec::new()) };
}

impl Handles {
    pub(super) fn collect<T>(write: impl FnOnce() -> T) -> (T, Self) {
        COLLECTED.set(Some(Self::default()));
        (write(), COLLECTED.take().unwrap_or_default())
    }
}

/// Marks the state that is being written as unusable for a snapshot.
pub(crate) fn postpone() {
    COLLECTED.with_borrow_mut(|handles| {
        if let Some(handles) = handles {
            handles.is_postponed = true;
        }
    });
}

/// Writes a handle. Its id is `address`, which is the same for all clones of one value. A value with no address gets
/// an odd id, since no address is odd.
pub(crate) fn serialize_handle<S: Serializer, T: 'static>(
    serializer: S,
    address: Option<*const ()>,
    source: Source,
    clone: impl FnOnce() -> T,
) -> Result<S::Ok, S::Error> {
    let id = COLLECTED.with_borrow_mut(|handles| {
        let objects = &mut handles.as_mut()?.objects;
        let id = address.map_or(2 * objects.len() + 1, <*const ()>::addr) as u64;
        objects.entry(id).or_insert_with(|| Rc::new(clone()));
        Some(id)
    });
    let mut handle = serializer.serialize_tuple_struct(HANDLE, 2)?;
    handle.serialize_field(&id.unwrap_or(0))?;
    handle.serialize_field(&source)?;
    handle.end()
}

/// Runs `load`, and then drops the objects that were [lent](lend) to it.
pub(super) fn lending<T>(load: impl FnOnce() -> T) -> T {
    let loaded = load();
    LENT.take();
    loaded
}

/// Returns the number by which [`deserialize_handle`] finds `object`.
pub(super) fn lend(object: Object) -> u64 {
    LENT.with_borrow_mut(|lent| {
        lent.push(object);
        lent.len() as u64 - 1
    })
}

/// A handle is passed to serde as a signed number that counts down from this. So a zero or a stored number is not
/// mistaken for a handle.
pub(super) const FIRST_LOAN: i64 = i64::MIN / 3;

pub(crate) fn deserialize_handle<'de, D: Deserializer<'de>, T: 'static>(
    deserializer: D,
) -> Result<Rc<T>, D::Error> {
    let loan = i64::deserialize(deserializer).ok().and_then(|number| FIRST_LOAN.checked_sub(number));
    let object =
        loan.and_then(|loan| LENT.with_borrow(|lent| lent.get(usize::try_from(loan).ok()?).cloned()));
    let unknown = || D::Error::custom(format_args!("there is no {} to take", std::any::type_name::<T>()));
    object.and_then(|object| object.downcast().ok()).ok_or_else(unknown)
}

/// Marks a field of a game's [state](crate::App::state) that cannot be stored. After a rebuild, the field gets the
/// value that it has in the newly started game. Its type must be `Clone`. If it is not, put it in an `Rc`.
///
/// ```
/// #[derive(serde::Serialize, serde::Deserialize)]
/// struct Game {
///     #[serde(with = "engine::fresh")]
///     program: engine::glow::Program,
///     angle: f32,
/// }
/// ```
pub mod fresh {
    use serde::{Deserializer, Serializer};

    #[doc(hidden)]
    pub fn serialize<S: Serializer, T: Clone + 'static>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
        super::serialize_handle(serializer, None, Vec::new(), || value.clone())
    }

    #[doc(hidden)]
    pub fn deserialize<'de, D: Deserializer<'de>, T: Clone + 'static>(
        deserializer: D,
    ) -> Result<T, D::Error> {
        super::deserialize_handle(deserializer).map(|value| T::clone(&value))
    }
}

/// Implements serde's traits for a type, as a handle. The last argument clones the handle.
macro_rules! serde_as_handle {
    ($type:ty $(where $generic:ident)?, |$it:ident| $address:expr, $source:expr, $share:expr) => {
        impl<$($generic: 'static)?> serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
                let $it = self;
                $crate::state::serialize_handle(serializer, $address, $source, || $share)
            }
        }

        impl<'de, $($generic: 'static)?> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
                let $it = &*$crate::state::deserialize_handle::<D, Self>(deserializer)?;
                Ok($share)
            }
        }
    };
}

/// The address that an `Rc` or an `Arc` points to.
pub(crate) fn address_of<T: ?Sized>(shared: &impl std::ops::Deref<Target = T>) -> Option<*const ()> {
    Some(std::ptr::from_ref::<T>(shared).cast())
}

/// The source of a value of this `kind` that was loaded from `paths`. There may be no paths.
pub(crate) fn source<P: AsRef<Path>>(kind: &str, paths: impl IntoIterator<Item = P>) -> Source {
    let paths = paths.into_iter().map(|path| path.as_ref().to_string_lossy().into_owned());
    let source: Source = std::iter::once(kind.into()).chain(paths).collect();
    if source.len() > 1 { source } else { Source::new() }
}
