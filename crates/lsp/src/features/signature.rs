//! Signature help: for the catalog's functions, launches, and PTX's instructions.

use std::ops::Range;

use gen_lsp_types::{
    ActiveParameter, Documentation, ParameterInformation, ParameterInformationLabel, SignatureHelp,
    SignatureInformation,
};
use warplight_catalog::{self as catalog, Entry};
use warplight_syntax::Language;

use crate::client::Client;
use crate::code::{Callee, Code, is_c_family, parameters};
use crate::document::Document;
use crate::target::Target;

/// What stands between a launch's chevrons, named as `cudaLaunchKernel` names it.
pub const CONFIGURATION: [(&str, &str); 4] = [
    ("dim3 gridDim", "The size of the grid, in blocks."),
    ("dim3 blockDim", "The size of each block, in threads."),
    ("size_t sharedMem = 0", "The bytes of dynamic shared memory for each block."),
    ("cudaStream_t stream = 0", "The stream that runs the kernel."),
];

/// One way to call something.
struct Form {
    label: String,
    parameters: Vec<Range<usize>>,
    summary: Option<&'static str>,
}

impl Form {
    fn declared(label: String, name: &str, summary: Option<&'static str>) -> Self {
        Self { parameters: parameters(&label, name), label, summary }
    }

    /// The parameter that takes the argument numbered `argument`.
    fn parameter_for(&self, argument: usize) -> Option<usize> {
        let last = self.parameters.len().checked_sub(1)?;
        let is_variadic = self.label[self.parameters[last].clone()].contains("...");
        (argument <= last || is_variadic).then_some(argument.min(last))
    }
}

pub fn help(document: &Document, offset: usize, client: &Client) -> Option<SignatureHelp> {
    let code = document.code();
    // A string may be an argument.
    let enclosing = || Some(code.tokens[code.count_before(offset).checked_sub(1)?].language);
    let (forms, argument, written) = match code.language_at(offset).or_else(enclosing)? {
        Language::Ptx => instruction(code, offset)?,
        language if is_c_family(language) => call(code, offset, language, document.target())?,
        _ => return None,
    };
    let fitting = |argument| forms.iter().position(|form| form.parameter_for(argument).is_some());
    let active = fitting(written - 1).or_else(|| fitting(argument)).unwrap_or(0);
    // The protocol has no way to say that no parameter is active but an index past the last.
    let active_in = |form: &Form| {
        Some(ActiveParameter::Int(form.parameter_for(argument).unwrap_or(argument) as u32))
    };
    let parameter = |form: &Form, span: &Range<usize>| {
        let column = |offset| document.text.encoding().len(&form.label[..offset]);
        ParameterInformation {
            label: match client.takes_label_offsets {
                true => ParameterInformationLabel::Tuple((column(span.start), column(span.end))),
                false => ParameterInformationLabel::String(form.label[span.clone()].into()),
            },
            documentation: None,
        }
    };
    let information = |form: &Form| SignatureInformation {
        label: form.label.clone(),
        documentation: form.summary.map(|summary| Documentation::String(summary.into())),
        parameters: Some(form.parameters.iter().map(|span| parameter(form, span)).collect()),
        active_parameter: active_in(form).filter(|_| client.takes_active_parameters),
    };
    Some(SignatureHelp {
        active_parameter: active_in(forms.get(active)?),
        active_signature: Some(active as u32),
        signatures: forms.iter().map(information).collect(),
    })
}

/// The forms, the number of the argument at the cursor, and how many are written.
type Help = (Vec<Form>, usize, usize);

fn call(code: Code, offset: usize, language: Language, target: &Target) -> Option<Help> {
    let call = code.call_at(offset, language)?;
    let argument = call.separators[1..].partition_point(|&comma| code.span(comma).start < offset);
    let forms = match call.callee {
        Callee::Named(name) => overloads(&code.entry(name).or_else(|| code.field(name))?, target),
        Callee::Configuration => vec![configuration(language, argument)],
        Callee::Kernel(name) => {
            let name = code.text(name);
            let mut kernels = code.functions();
            kernels.retain(|function| function.is_kernel && code.text(function.name) == name);
            kernels.dedup_by(|a, b| a.signature == b.signature);
            kernels.into_iter().map(|it| Form::declared(it.signature, name, None)).collect()
        }
    };
    Some((forms, argument, call.separators.len()))
}

fn overloads(entry: &Entry, target: &Target) -> Vec<Form> {
    let summary = catalog::summary(entry);
    let signatures = target.signatures(entry).into_iter();
    signatures.map(|it| Form::declared(it.declaration.into(), entry.name, summary)).collect()
}

/// `<<<dim3 gridDim, ...>>>`.
pub fn configuration_label(language: Language) -> String {
    let label = format!("<<<{}>>>", CONFIGURATION.map(|(parameter, _)| parameter).join(", "));
    if language == Language::Hip { label.replace("cuda", "hip") } else { label }
}

fn configuration(language: Language, argument: usize) -> Form {
    let label = configuration_label(language);
    let parameters = listed(&label, 3..label.len() - 3);
    Form { label, parameters, summary: CONFIGURATION.get(argument).map(|&(_, summary)| summary) }
}

fn instruction(code: Code, offset: usize) -> Option<Help> {
    let statement =
        code.statement(code.before(code.count_before(offset), Language::Ptx).next()?)?;
    if offset <= code.span(statement.opcode.end - 1).end {
        return None;
    }
    let modifiers = code.modifiers(&statement);
    let opcode = statement.instruction.name().to_owned() + &modifiers.concat();
    let summary = code.entry(statement.opcode.start).as_ref().and_then(catalog::summary);
    let mut forms: Vec<Form> = Vec::new();
    for form in statement.instruction.forms().filter(|form| form.takes(&modifiers)) {
        let label = format!("{opcode} {}", form.operands);
        if !form.operands.is_empty() && forms.iter().all(|form| form.label != label) {
            let parameters = listed(&label, opcode.len() + 1..label.len());
            forms.push(Form { label, parameters, summary });
        }
    }
    let operand = code.operand_at(&statement, offset);
    Some((forms, operand, operand + 1))
}

/// The items of the list at `span` in `label`.
fn listed(label: &str, span: Range<usize>) -> Vec<Range<usize>> {
    let items = parameters(&format!("({})", &label[span.clone()]), "").into_iter();
    items.map(|item| span.start + item.start - 1..span.start + item.end - 1).collect()
}
