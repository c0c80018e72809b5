//! A node's own fragment shader, checked without a GPU.

mod limits;

use std::{error::Error, ops::Range, sync::Arc};

use glam::{Vec2, Vec3, Vec4};
use naga::front::wgsl;
use naga::valid::{
    Capabilities, ExpressionError, FunctionError, GlobalUse, ValidationError, ValidationFlags, Validator,
};

use self::limits::{MAX_EXPRESSIONS, MAX_OPERATORS};

const SURROUNDINGS: &str =
    concat!(include_str!("../../../shaders/fragment.wgsl"), include_str!("../../../shaders/custom.wgsl"));
const LOOP_BOUNDS: &str = include_str!("../../../shaders/loops.wgsl");
const NO_LOOPS: &str = "fn mp_overran() -> bool { return false; }";
const SIGNATURE: &str = "fn shade(uv: vec2f) -> vec4f";

/// Valid WGSL that defines `fn shade(uv: vec2f) -> vec4f`, with the values of its parameters.
///
/// The function may read `time`, `size` and `params.NAME`, and call `image(uv)`.
///
/// ```
/// use multiplane::{Param, Shader};
/// let source = "fn shade(uv: vec2f) -> vec4f { return image(uv + params.speed * time); }";
/// assert!(Shader::new(source, [("speed", Param::Number(0.1))]).is_ok());
/// assert!(Shader::new(source, [("sped", Param::Number(0.1))]).is_err());
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Shader {
    /// The whole module: the user's text and our surroundings.
    module: Arc<str>,
    reads_time: bool,
    has_loops: bool,
    params: Vec<(String, Param)>,
}

/// The value of a shader's parameter: an `f32`, `vec2f`, `vec3f` or `vec4f`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs)]
pub enum Param {
    Number(f32),
    Vec2(Vec2),
    Vec3(Vec3),
    Vec4(Vec4),
}

/// Why a shader was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ShaderError {
    /// The cause.
    pub message: String,
    /// The bytes of the source at fault. `None` if the fault is in the parameters.
    pub span: Option<Range<usize>>,
}

impl Shader {
    /// The most parameters that a shader may have.
    pub const MAX_PARAMS: usize = 15;
    /// The most rounds that all its loops may take together for one pixel.
    pub const MAX_LOOP_ROUNDS: u32 = 4096;

    /// Compiles `source` for parameters of these names and types.
    pub fn new(
        source: &str,
        params: impl IntoIterator<Item = (impl Into<String>, Param)>,
    ) -> Result<Self, ShaderError> {
        let params: Vec<(String, Param)> = params.into_iter().map(|(name, value)| (name.into(), value)).collect();
        let surroundings = format!("{}\n{SURROUNDINGS}", params_struct(&params)?);
        let code = limits::without_comments(source);
        if let Some(span) = limits::overlong_statement(&code) {
            let message = format!("this statement has more than {MAX_OPERATORS} operators");
            return Err(ShaderError { message, span: Some(span) });
        }
        // As it was written, so that faults have their places and it can name no part of the bounds.
        let mut module = format!("{source}\n{surroundings}\n{NO_LOOPS}");
        let reads_time = validate(&module, source.len())?;
        let bounded = limits::with_bounded_loops(&code);
        if let Some(bounded) = &bounded {
            module = format!("{bounded}\n{surroundings}\n{LOOP_BOUNDS}");
            validate(&module, bounded.len()).map_err(|error| ShaderError {
                message: format!("its loops cannot be bounded: {}", error.message),
                span: Some(0..0),
            })?;
        }
        Ok(Self { module: module.into(), reads_time, has_loops: bounded.is_some(), params })
    }

    /// The parameters, in the order given.
    pub fn params(&self) -> &[(String, Param)] {
        &self.params
    }

    /// Changes a parameter's value. Returns `false` if there is none of that name and type.
    pub fn set_param(&mut self, name: &str, value: Param) -> bool {
        let found = self.params.iter_mut().find(|(known, old)| known == name && old.wgsl_type() == value.wgsl_type());
        found.map(|(_, old)| *old = value).is_some()
    }

    pub(crate) fn module(&self) -> &Arc<str> {
        &self.module
    }

    pub(crate) fn reads_time(&self) -> bool {
        self.reads_time
    }

    pub(crate) fn has_loops(&self) -> bool {
        self.has_loops
    }

    /// Twin of `MpNode` in `custom.wgsl`.
    pub(crate) fn uniforms(&self, size: Vec2, time: f32) -> [Vec4; Self::MAX_PARAMS + 1] {
        let mut uniforms = [size.extend(time).extend(0.0); Self::MAX_PARAMS + 1];
        for (uniform, (_, param)) in uniforms[1..].iter_mut().zip(&self.params) {
            *uniform = match *param {
                Param::Number(value) => Vec4::splat(value),
                Param::Vec2(value) => value.extend(0.0).extend(0.0),
                Param::Vec3(value) => value.extend(0.0),
                Param::Vec4(value) => value,
            };
        }
        uniforms
    }
}

impl Param {
    pub(crate) fn wgsl_type(self) -> &'static str {
        ["f32", "vec2f", "vec3f", "vec4f"][self.components() - 1]
    }

    fn components(self) -> usize {
        match self {
            Self::Number(_) => 1,
            Self::Vec2(_) => 2,
            Self::Vec3(_) => 3,
            Self::Vec4(_) => 4,
        }
    }
}

fn params_struct(params: &[(String, Param)]) -> Result<String, ShaderError> {
    let refuse = |message| Err(ShaderError { message, span: None });
    if params.len() > Shader::MAX_PARAMS {
        return refuse(format!("a shader takes at most {} parameters", Shader::MAX_PARAMS));
    }
    // A struct may not be empty.
    let mut members = if params.is_empty() { "mp_none: f32".to_owned() } else { String::new() };
    for (number, (name, value)) in params.iter().enumerate() {
        // Each fills 16 bytes. GLSL has no `@align`, so the padding is spelled out.
        members += &format!("{name}: {},", value.wgsl_type());
        members.extend((value.components()..4).map(|pad| format!("mp_pad_{number}_{pad}: f32,")));
        let is_word = name.chars().all(|c| c.is_alphanumeric() || c == '_');
        if !is_word || wgsl::parse_str(&format!("struct MpParams {{ {members} }}")).is_err() {
            return refuse(format!("{name:?} cannot name a parameter: it is no free WGSL name, or is given twice"));
        }
    }
    Ok(format!("struct MpParams {{ {members} }}"))
}

/// Checks a module whose first `own` bytes are the user's, and tells whether they read the clock.
fn validate(text: &str, own: usize) -> Result<bool, ShaderError> {
    let own_span = |span: naga::Span| span.to_range().filter(|span| span.start < own);
    // A fault that shows in our part alone can only be in the one function that our part calls.
    let fault = |message: String, span: Option<Range<usize>>| match span {
        Some(span) => ShaderError { message, span: Some(span) },
        None => ShaderError {
            message: format!("the shader must define `{SIGNATURE}`, and close all its brackets and comments"),
            span: Some(text[..own].find("fn shade").map_or(0..0, |at| at..at + "fn shade".len())),
        },
    };
    let options = wgsl::Options { capabilities: Capabilities::empty(), ..wgsl::Options::new() };
    let module = wgsl::Frontend::new_with_options(options)
        .parse(text)
        .map_err(|error| fault(error.message().to_owned(), error.labels().find_map(|(span, _)| own_span(span))))?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).map_err(|error| {
        let cause = match error.as_inner() {
            // naga words these by its internal numbers.
            ValidationError::Function {
                source: FunctionError::Expression { source: ExpressionError::InvalidBinaryOperandTypes { .. }, .. },
                ..
            } => Some("the two sides of this operator have types that do not go together".to_owned()),
            ValidationError::Function { source: FunctionError::InvalidReturnType { .. }, name, .. } => {
                Some(format!("`{name}` returns a value of another type than it declares, or none"))
            }
            error => std::iter::successors(Some(error as &dyn Error), |&error| error.source())
                .last()
                .map(ToString::to_string),
        };
        fault(cause.unwrap_or_default(), error.spans().filter_map(|(span, _)| own_span(*span)).last())
    })?;

    if limits::expanded_size(&module) > MAX_EXPRESSIONS {
        let message = format!("with each call written out, it has more than {MAX_EXPRESSIONS} expressions");
        return Err(fault(message, Some(0..0)));
    }
    let variables = &module.global_variables;
    let bindings = variables.iter().filter(|(_, variable)| variable.binding.is_some());
    let mut outside_inputs = (bindings.map(|(handle, _)| variables.get_span(handle)))
        .chain(module.overrides.iter().map(|(handle, _)| module.overrides.get_span(handle)));
    if let Some(span) = outside_inputs.find_map(own_span) {
        let message = "a node's shader cannot declare bindings or overrides: pass values as `params`";
        return Err(fault(message.to_owned(), Some(span)));
    }
    let time = variables.iter().find(|(_, variable)| variable.name.as_deref() == Some("time"));
    Ok(time.is_some_and(|(time, _)| {
        module.functions.iter().any(|(function, _)| info[function][time].contains(GlobalUse::READ))
    }))
}
