//! Splits a tree into its fields, so that two states can be compared field by field.

use super::tree::{Node, View};

/// Calls `visit` with each field's path, such as `world.ship.speed`, and its bytes. A list or a map is one field.
pub(crate) fn for_each_field(tree: &[u8], visit: &mut dyn FnMut(&str, &[u8])) {
    walk(Node(tree), &mut String::new(), visit);
}

fn walk(node: Node, path: &mut String, visit: &mut dyn FnMut(&str, &[u8])) {
    match node.view() {
        Some(View::Struct(_, fields)) => {
            let length = path.len();
            for (name, field) in fields {
                path.extend([if length == 0 { "" } else { "." }, name]);
                walk(field, path, visit);
                path.truncate(length);
            }
        }
        // The variant comes first, since the fields after it depend on it.
        Some(View::Variant(name, contents)) => {
            visit(path, name.as_bytes());
            walk(contents, path, visit);
        }
        Some(View::Some(contents)) => {
            visit(path, b"Some");
            walk(contents, path, visit);
        }
        _ => visit(path, node.0),
    }
}
