//! What the mouse pointer does, and how it looks.

use glam::UVec2;

use crate::assets::Image;

/// What the mouse pointer does over the window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "state", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Cursor {
    /// Visible and free.
    #[default]
    Normal,
    /// Invisible and free.
    Hidden,
    /// Visible, and kept inside the window. macOS cannot do this, and leaves it free.
    Confined,
    /// Invisible and held, for mouse-look with [`Input::mouse_motion`](crate::Input::mouse_motion).
    Grabbed,
}

/// One of the system's pointers, for [`Window::set_cursor_shape`](crate::Window::set_cursor_shape).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "state", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum CursorShape {
    /// The usual arrow.
    #[default]
    Arrow,
    /// Over text.
    Text,
    /// Over a link.
    Hand,
    /// For aiming.
    Crosshair,
    /// Over what can be dragged.
    Grab,
    /// While something is being dragged.
    Grabbing,
    /// Arrows to the left and right.
    ResizeHorizontal,
    /// Arrows up and down.
    ResizeVertical,
    /// Arrows to the top left and bottom right.
    ResizeDiagonal,
    /// While the game is busy.
    Wait,
    /// Over what cannot be used.
    Forbidden,
}

impl CursorShape {
    /// winit knows them by these names too.
    pub(crate) fn css_name(self) -> &'static str {
        match self {
            Self::Arrow => "default",
            Self::Text => "text",
            Self::Hand => "pointer",
            Self::Crosshair => "crosshair",
            Self::Grab => "grab",
            Self::Grabbing => "grabbing",
            Self::ResizeHorizontal => "ew-resize",
            Self::ResizeVertical => "ns-resize",
            Self::ResizeDiagonal => "nwse-resize",
            Self::Wait => "wait",
            Self::Forbidden => "not-allowed",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Pointer {
    Shape(CursorShape),
    /// An image and its hotspot.
    Image(Image, UVec2),
}

// These lists give the codes in stored files: add to their ends.
pack!(Cursor: one of [Cursor::Normal, Cursor::Hidden, Cursor::Confined, Cursor::Grabbed]);
pack!(CursorShape: one of {
    use CursorShape::*;
    [Arrow, Text, Hand, Crosshair, Grab, Grabbing, ResizeHorizontal, ResizeVertical, ResizeDiagonal, Wait, Forbidden]
});
pack_as!(
    Pointer as Result<CursorShape, (Image, UVec2)>,
    |pointer| match pointer {
        Pointer::Shape(shape) => Ok(*shape),
        Pointer::Image(image, point) => Err((image.clone(), *point)),
    },
    |stored| Some(stored.map_or_else(|(image, point)| Pointer::Image(image, point), Pointer::Shape))
);
