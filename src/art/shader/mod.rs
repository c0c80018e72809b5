//! A node's own fragment shader, checked without a GPU.

mod limits;

use std::{error::Error, ops::Range, sync::Arc};

use glam::{Vec2, Vec3, Vec4};
use naga::front::wgsl;
use naga::valid::{
    Capabilities, ExpressionError, FunctionError, GlobalUse, ValidationError, ValidationFlags, Validator,
};

use self::limits::{MAX_EXPRESSIONS, MAX_OPERATORS};

/// What a shader may use, and the entry point that calls it.
const SUPPORT_CODE: &str = concat!(
    include_str!("../../../shaders/fragment.wgsl"),
    include_str!("../../../shaders/tone.wgsl"),
    include_str!("../../../shaders/custom.wgsl")
);
/// Counts the rounds of loops. `NO_LOOPS` takes its place in a shader that has none.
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
    /// The whole module: the user's text and the support code.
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

/// What validation learns of a sound module.
struct Validated {
    reads_time: bool,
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
        let support_code = format!("{}\n{SUPPORT_CODE}", params_struct(&params)?);
        let code = limits::without_comments(source);
        if let Some(span) = limits::overlong_statement(&code) {
            let message = format!("this statement has more than {MAX_OPERATORS} operators");
            return Err(ShaderError { message, span: Some(span) });
        }
        // The source is first checked as written, so that spans point into it and it cannot use the names in `LOOP_BOUNDS`.
        let mut module = format!("{source}\n{support_code}\n{NO_LOOPS}");
        let Validated { reads_time } = validate(&module, source.len())?;
        let bounded = limits::with_bounded_loops(&code);
        if let Some(bounded) = &bounded {
            module = format!("{bounded}\n{support_code}\n{LOOP_BOUNDS}");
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
        let Some((_, old)) = found else { return false };
        *old = value;
        true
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
        match self {
            Self::Number(_) => "f32",
            Self::Vec2(_) => "vec2f",
            Self::Vec3(_) => "vec3f",
            Self::Vec4(_) => "vec4f",
        }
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

/// The WGSL declaration of `MpParams`.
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
        for pad in value.components()..4 {
            members += &format!("mp_pad_{number}_{pad}: f32,");
        }
        let is_word = name.chars().all(|c| c.is_alphanumeric() || c == '_');
        if !is_word || wgsl::parse_str(&format!("struct MpParams {{ {members} }}")).is_err() {
            return refuse(format!("{name:?} cannot name a parameter: it is no free WGSL name, or is given twice"));
        }
    }
    Ok(format!("struct MpParams {{ {members} }}"))
}

/// Checks a module whose first `source_length` bytes are the user's source.
fn validate(text: &str, source_length: usize) -> Result<Validated, ShaderError> {
    let in_source = |span: naga::Span| span.to_range().filter(|span| span.start < source_length);
    let error_at = |message: String, span: Option<Range<usize>>| match span {
        Some(span) => ShaderError { message, span: Some(span) },
        // A fault that shows in the support code alone can only be in the one function that it calls.
        None => bad_shade_function(&text[..source_length]),
    };
    let options = wgsl::Options { capabilities: Capabilities::empty(), ..wgsl::Options::new() };
    let module = wgsl::Frontend::new_with_options(options).parse(text).map_err(|error| {
        let span = error.labels().find_map(|(span, _)| in_source(span));
        error_at(error.message().to_owned(), span)
    })?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).map_err(|error| {
        let span = error.spans().filter_map(|(span, _)| in_source(*span)).last();
        error_at(describe(error.as_inner()), span)
    })?;

    if limits::expanded_size(&module) > MAX_EXPRESSIONS {
        let message = format!("with each call written out, it has more than {MAX_EXPRESSIONS} expressions");
        return Err(ShaderError { message, span: Some(0..0) });
    }
    let variables = &module.global_variables;
    let bindings = variables.iter().filter(|(_, variable)| variable.binding.is_some());
    let binding_spans = bindings.map(|(handle, _)| variables.get_span(handle));
    let override_spans = module.overrides.iter().map(|(handle, _)| module.overrides.get_span(handle));
    if let Some(span) = binding_spans.chain(override_spans).find_map(in_source) {
        let message = "a node's shader cannot declare bindings or overrides: pass values as `params`";
        return Err(ShaderError { message: message.to_owned(), span: Some(span) });
    }
    let time = variables.iter().find(|(_, variable)| variable.name.as_deref() == Some("time"));
    let reads_time = time.is_some_and(|(time, _)| {
        module.functions.iter().any(|(function, _)| info[function][time].contains(GlobalUse::READ))
    });
    Ok(Validated { reads_time })
}

fn bad_shade_function(source: &str) -> ShaderError {
    const HEAD: &str = "fn shade";
    ShaderError {
        message: format!("the shader must define `{SIGNATURE}`, and close all its brackets and comments"),
        span: Some(source.find(HEAD).map_or(0..0, |start| start..start + HEAD.len())),
    }
}

/// The innermost cause. Two are reworded, since naga gives them by its internal numbers.
fn describe(error: &ValidationError) -> String {
    match error {
        ValidationError::Function {
            source: FunctionError::Expression { source: ExpressionError::InvalidBinaryOperandTypes { .. }, .. },
            ..
        } => "the two sides of this operator have types that do not go together".to_owned(),
        ValidationError::Function { source: FunctionError::InvalidReturnType { .. }, name, .. } => {
            format!("`{name}` returns a value of another type than it declares, or none")
        }
        _ => {
            let mut cause: &dyn Error = error;
            while let Some(source) = cause.source() {
                cause = source;
            }
            cause.to_string()
        }
    }
}
