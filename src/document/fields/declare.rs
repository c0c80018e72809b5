//! What a row of the table of fields turns into.

/// Where a field may stand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Scene,
    SceneOrNode,
    Node,
    /// A node in `layers`.
    Layer,
    /// A node in `children`.
    Child,
}

/// What becomes of a field in another program's file.
#[derive(Clone, Copy)]
pub enum Export {
    /// The exporters carry it or its effect over, or themselves tell where they cannot.
    Kept,
    /// No exporter knows it. Each gives this warning for the nodes that set it.
    LeftOut(&'static str),
}

/// The first expression, or without one the second.
macro_rules! given_or {
    (; $otherwise:expr) => {
        $otherwise
    };
    ($given:expr; $otherwise:expr) => {
        $given
    };
}

macro_rules! fields {
    ($(
        $(#[doc = $help:literal])+
        $field:ident {
            $name:literal: $type:ty = $example:literal, on $owner:ident, $(needs $needed:ident,)?
                export $export:ident $(($warning:literal))?;
            $(shown $label:literal in $group:ident as $control:ident $(, starts $start:literal)?;)?
            $(property $property:ident;)?
            get $get:expr;
            set $set:expr;
        }
    )*) => {
        /// A field of a scene or a node.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Deserialize, serde::Serialize)]
        #[non_exhaustive]
        pub enum Field { $($(#[doc = $help])+ $field),* }

        /// A field that can be tuned as a [`Value`]. Of `layout` and `layout_in`, it is the `offset`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Deserialize, serde::Serialize)]
        pub enum Property { $($(#[doc = concat!("See [`Field::", stringify!($field), "`].")] $property,)?)* }

        /// Each row's two functions, with their types spelt out.
        #[expect(non_snake_case)]
        mod access {$(
            pub mod $field {
                use super::super::*;
                pub type Type = $type;
                pub const GET: fn(&NodeSpec) -> Option<<Type as FieldType>::Value> = $get;
                pub const SET: fn(&mut NodeSpec, <Type as FieldType>::Value) = $set;
            }
        )*}

        impl Field {
            /// In the order in which they are printed. A field comes after the one that it needs.
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$field),*];

            /// The field of this name.
            pub fn named(name: &str) -> Option<Self> {
                match name { $($name => Some(Self::$field),)* _ => None }
            }

            /// As it is written.
            pub fn name(self) -> &'static str {
                match self { $(Self::$field => $name),* }
            }

            /// What it means, in a sentence or two.
            pub fn help(self) -> &'static str {
                match self { $(Self::$field => concat!($($help),+).trim_ascii_start()),* }
            }

            /// The field as someone might type it.
            pub fn example(self) -> &'static str {
                match self { $(Self::$field => concat!($name, ": ", $example)),* }
            }

            /// What tunes it, if anything does.
            pub fn property(self) -> Option<Property> {
                match self { $(Self::$field => given_or!($(Some(Property::$property))?; None)),* }
            }

            /// `None` for one that the window has no control for.
            pub(crate) fn presentation(self) -> Option<Presentation> {
                match self {$(
                    Self::$field => given_or!($(Some(Presentation {
                        label: $label,
                        group: Group::$group,
                        control: Control::$control,
                        start: given_or!($(Some($start))?; None),
                    }))?; None)
                ),*}
            }

            /// Takes its value in `spec` through `form`, and prints what comes out.
            pub(super) fn go_through(self, spec: &NodeSpec, form: &mut Form) -> Option<String> {
                match self {$(
                    Self::$field => given_or!($({
                        let _: &str = $label;
                        let mut value = access::$field::GET(spec)?;
                        <$type as HasRows>::go_through(&mut value, form);
                        Some(<$type>::print(&value))
                    })?; None)
                ),*}
            }

            /// What its value is, in words.
            pub(super) fn takes(self) -> &'static str {
                match self { $(Self::$field => <$type>::TAKES),* }
            }

            pub(crate) fn export(self) -> Export {
                match self { $(Self::$field => Export::$export $(($warning))?),* }
            }

            pub(super) const fn owner(self) -> Owner {
                match self { $(Self::$field => Owner::$owner),* }
            }

            /// The field without which it means nothing.
            pub(crate) const fn needs(self) -> Option<Self> {
                match self { $(Self::$field => given_or!($(Some(Self::$needed))?; None)),* }
            }

            /// Reads a value into `spec`, and tells whether `source` had one.
            #[inline]
            pub(super) fn read<S: ValueSource>(self, source: S, spec: &mut NodeSpec) -> Result<bool, S::Error> {
                match self {$(
                    Self::$field => {
                        let Some(value) = source.value::<$type>()? else { return Ok(false) };
                        access::$field::SET(spec, value.into_value());
                    }
                )*}
                Ok(true)
            }

            /// Its value in `spec` as RON, be that the default. `None` if `spec` has no value for it.
            pub(crate) fn print(self, spec: &NodeSpec) -> Option<String> {
                match self { $(Self::$field => Some(<$type>::print(&access::$field::GET(spec)?))),* }
            }

            /// Whether `spec` has a value for it, be that the default.
            pub(crate) fn applies_to(self, spec: &NodeSpec) -> bool {
                match self { $(Self::$field => access::$field::GET(spec).is_some()),* }
            }

            pub(super) fn is_equal(self, one: &NodeSpec, other: &NodeSpec) -> bool {
                match self { $(Self::$field => access::$field::GET(one) == access::$field::GET(other)),* }
            }

            pub(crate) fn copy(self, from: &NodeSpec, to: &mut NodeSpec) {
                match self {$(
                    Self::$field => if let Some(value) = access::$field::GET(from) {
                        access::$field::SET(to, value);
                    }
                )*}
            }

            /// Checks a value that was not read from text, as reading it would.
            pub(super) fn check(self, spec: &NodeSpec) -> Result<(), Invalid> {
                match self { $(Self::$field => access::$field::GET(spec).as_ref().map_or(Ok(()), <$type>::check)),* }
            }

            /// Takes the noise of arithmetic from the last digits of its numbers.
            pub(super) fn tidy(self, spec: &mut NodeSpec) {
                match self {$(
                    Self::$field => if let Some(value) = access::$field::GET(spec).as_ref().and_then(<$type>::tidied) {
                        access::$field::SET(spec, value);
                    }
                )*}
            }
        }

        impl Property {
            /// In the order in which they are shown.
            pub const ALL: [Self; [$($(Self::$property,)?)*].len()] = [$($(Self::$property,)?)*];

            /// The field that holds it.
            pub fn field(self) -> Field {
                match self { $($(Self::$property => Field::$field,)?)* }
            }

            pub(crate) fn of_spec(self, spec: &NodeSpec) -> Option<Value> {
                match self { $($(Self::$property => Some(<$type>::to_value(&access::$field::GET(spec)?)),)?)* }
            }

            /// The whole field's text once `value` is put into it. `None` if `spec` lacks it, or `value` is none of it.
            pub(crate) fn field_text(self, spec: &NodeSpec, value: &Value) -> Option<String> {
                match self {$($(
                    Self::$property => Some(<$type>::print(&<$type>::with_value(access::$field::GET(spec)?, value)?)),
                )?)*}
            }
        }
    };
}

pub(super) use {fields, given_or};
