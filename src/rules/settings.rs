//! The `[rules]` section of a pack. Each rule is `true`, `false` or a table of its parameters.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, MapDeserializer};
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{Rule, data, forbidden, functions, paperwork};

macro_rules! section {
    ($($name:literal $field:ident: $rule:ty,)*) => {
        #[derive(Default, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct Section {
            $(#[serde(rename = $name, default, deserialize_with = "switch")] $field: Option<$rule>,)*
        }

        impl Section {
            pub(super) fn into_rules(self) -> Vec<(&'static str, Box<dyn Rule>)> {
                let all = [$(self.$field.map(|rule| ($name, Box::new(rule) as Box<dyn Rule>)),)*];
                all.into_iter().flatten().collect()
            }
        }
    };
}

// In the order in which they are reported.
section! {
    "file-name" file_name: paperwork::FileName,
    "signature" signature: functions::Signature,
    "separate-file" separate_file: functions::SeparateFile,
    "helper-functions" helper_functions: functions::HelperFunctions,
    "grid-array" grid_array: data::GridArray,
    "enums" enums: data::Enums,
    "arrays-in-main" arrays_in_main: data::ArraysInMain,
    "size-constant" size_constant: data::SizeConstant,
    "functions" functions: functions::CalledByMain,
    "no-containers" no_containers: forbidden::NoContainers,
    "no-globals" no_globals: forbidden::NoGlobals,
    "no-classes" no_classes: forbidden::NoClasses,
    "no-pointers" no_pointers: forbidden::NoPointers,
    "no-exit" no_exit: forbidden::NoExit,
    "no-goto" no_goto: forbidden::NoGoto,
    "header-comment" header_comment: paperwork::HeaderComment,
    "function-comments" function_comments: paperwork::FunctionComments,
    "design-document" design_document: paperwork::DesignDocument,
}

/// Written out, because an untagged enum would lose the message about a misspelt parameter.
fn switch<'de, D: Deserializer<'de>, T: Deserialize<'de>>(from: D) -> Result<Option<T>, D::Error> {
    struct Switch<T>(PhantomData<T>);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for Switch<T> {
        type Value = Option<T>;

        fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
            formatter.write_str("true, false or the rule's parameters in braces")
        }

        fn visit_bool<E: Error>(self, on: bool) -> Result<Option<T>, E> {
            let no_parameters = MapDeserializer::new(std::iter::empty::<(&str, bool)>());
            on.then(|| T::deserialize(no_parameters)).transpose()
        }

        fn visit_map<A: MapAccess<'de>>(self, parameters: A) -> Result<Option<T>, A::Error> {
            T::deserialize(MapAccessDeserializer::new(parameters)).map(Some)
        }
    }

    from.deserialize_any(Switch(PhantomData))
}
