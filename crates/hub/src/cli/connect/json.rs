//! Editing a JSON file of the user's, whose comments, order and layout stay as they are.

use anyhow::{Context, Result};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode};
use serde_json::Value;

pub struct Document(CstRootNode);

/// Only comments and trailing commas, so that a broken file is not taken for a good one.
const SYNTAX: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

impl Document {
    pub fn parse(text: &str) -> Result<Self> {
        Ok(Self(CstRootNode::parse(text, &SYNTAX)?))
    }

    pub fn text(&self) -> String {
        self.0.to_string()
    }

    /// Null where there is nothing.
    pub fn get(&self, path: &[&str]) -> Value {
        self.node(path).and_then(|node| node.to_serde_value()).unwrap_or_default()
    }

    pub fn set(&self, path: &[&str], name: &str, value: &Value) -> Result<()> {
        let object = self.object(path)?;
        match object.get(name) {
            Some(property) => property.set_value(input(value)),
            None => drop(object.append(name, input(value))),
        }
        Ok(())
    }

    pub fn push(&self, path: &[&str], name: &str, value: &Value) -> Result<()> {
        let list = self.object(path)?.array_value_or_create(name).with_context(|| format!("{name} is not a list"))?;
        list.append(input(value));
        Ok(())
    }

    /// Also removes the objects that this leaves empty.
    pub fn remove(&self, path: &[&str]) {
        let Some((name, above)) = path.split_last() else { return };
        let Some(object) = self.node(above).and_then(|node| node.as_object()) else { return };
        object.get(name).into_iter().for_each(|property| property.remove());
        if object.properties().is_empty() {
            self.remove(above);
        }
    }

    /// Removes the elements for which `edit` says so, and the list if they were its last.
    pub fn remove_from(&self, path: &[&str], edit: impl Fn(&CstNode) -> bool) {
        if self.node(path).and_then(|node| node.as_array()).is_some_and(|list| is_emptied(&list, edit)) {
            self.remove(path);
        }
    }

    fn node(&self, path: &[&str]) -> Option<CstNode> {
        path.iter().try_fold(self.0.value()?, |node, name| node.as_object()?.get(name)?.value())
    }

    fn object(&self, path: &[&str]) -> Result<CstObject> {
        let root = self.0.object_value_or_create().context("it does not hold a JSON object")?;
        path.iter().try_fold(root, |object, name| {
            object.object_value_or_create(name).with_context(|| format!("{name} is not an object"))
        })
    }
}

/// Removes the elements that are `unwanted`, and tells whether they were the last.
pub fn is_emptied(list: &CstArray, unwanted: impl Fn(&CstNode) -> bool) -> bool {
    let removed = list.elements().into_iter().filter(unwanted).map(CstNode::remove).count();
    removed > 0 && list.elements().is_empty()
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(list) => CstInputValue::Array(list.iter().map(input).collect()),
        Value::Object(fields) => {
            CstInputValue::Object(fields.iter().map(|(name, value)| (name.clone(), input(value))).collect())
        }
    }
}
