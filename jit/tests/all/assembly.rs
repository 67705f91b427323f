//! SPIR-V from text, such as `%sum = IAdd %u32 %a %b`.

use std::collections::HashMap;

use rspirv::grammar::{INSTRUCTION_TABLE, OPENCL_STD_100_INSTRUCTION_TABLE, OperandKind};
use rspirv::spirv::{BuiltIn, Decoration, ExecutionMode, LinkageType, MAGIC_NUMBER, StorageClass};
use syclone_jit::{Error, Module, Program};

/// Types, constants and the global id, as `%ids`.
const COMMON: &str = r#"
    %opencl = ExtInstImport "OpenCL.std"
    MemoryModel 2 2
    Decorate %ids BuiltIn GlobalInvocationId
    %void = TypeVoid
    %bool = TypeBool
    %u8 = TypeInt 8 0
    %u32 = TypeInt 32 0
    %u64 = TypeInt 64 0
    %f32 = TypeFloat 32
    %u64x3 = TypeVector %u64 3
    %input = TypePointer Input %u64x3
    %words = TypePointer CrossWorkgroup %u32
    %signature = TypeFunction %void %words
    %ids = Variable %input Input
"#;

/// A module with one kernel, `main`. Its `body` has the parameter `%memory`, and the id as `%id` and `%x`.
/// `%#N` is the 32-bit constant N.
pub fn kernel(declarations: &str, body: &str) -> String {
    let text = format!(
        r#"{declarations}
        EntryPoint 6 %main "main"
        %main = Function %void 0 %signature
        %memory = FunctionParameter %words
        %entry = Label
        %all_ids = Load %u64x3 %ids
        %id = CompositeExtract %u64 %all_ids 0
        %x = UConvert %u32 %id
        %own = PtrAccessChain %words %memory %id
        {body}
        Return
        FunctionEnd"#
    );
    let mut numbers: Vec<_> =
        text.split([' ', '\n', ';']).filter_map(|word| word.strip_prefix("%#")).collect();
    numbers.sort();
    numbers.dedup();
    let constants: String =
        numbers.iter().map(|number| format!("%#{number} = Constant %u32 {number}\n")).collect();
    format!("{COMMON}{constants}{text}")
}

/// Instructions end at a line's end or a `;`. In a string, `\xNN` is a byte, and there are no spaces.
pub fn assemble(text: &str) -> Vec<u8> {
    let mut ids = HashMap::new();
    let mut words = vec![MAGIC_NUMBER, 0x0001_0400, 0, 0, 0];
    for line in text.split(['\n', ';']) {
        let mut tokens: Vec<_> = line.split_whitespace().collect();
        let result = (tokens.get(1) == Some(&"=")).then(|| tokens.drain(..2).next()).flatten();
        let Some(name) = tokens.first().copied() else { continue };
        let grammar = INSTRUCTION_TABLE.iter().find(|entry| entry.opname == name);
        let opcode = grammar.map_or_else(|| name.parse().expect(name), |entry| entry.opcode as u32);
        let has_type =
            grammar.is_some_and(|entry| entry.operands.iter().any(|o| o.kind == OperandKind::IdResultType));
        if let Some(result) = result {
            tokens.insert(1 + usize::from(has_type), result);
        }
        let operands: Vec<_> = tokens[1..].iter().flat_map(|token| operand(token, &mut ids)).collect();
        words.push((operands.len() as u32 + 1) << 16 | opcode);
        words.extend(operands);
    }
    words[3] = ids.len() as u32 + 1;
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn operand<'t>(token: &'t str, ids: &mut HashMap<&'t str, u32>) -> Vec<u32> {
    if token.starts_with('%') {
        let next = ids.len() as u32 + 1;
        return vec![*ids.entry(token).or_insert(next)];
    }
    if let Some(text) = token.strip_prefix('"') {
        let mut pieces = text.trim_end_matches('"').split("\\x");
        let mut bytes = pieces.next().unwrap().as_bytes().to_vec();
        pieces.for_each(|piece| {
            bytes.extend([u8::from_str_radix(&piece[..2], 16).unwrap()].into_iter().chain(piece[2..].bytes()))
        });
        bytes.resize((bytes.len() + 1).next_multiple_of(4), 0);
        return bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
    }
    let number = (token.parse().ok())
        .or_else(|| token.parse::<StorageClass>().ok().map(|value| value as u32))
        .or_else(|| token.parse::<Decoration>().ok().map(|value| value as u32))
        .or_else(|| token.parse::<ExecutionMode>().ok().map(|value| value as u32))
        .or_else(|| token.parse::<BuiltIn>().ok().map(|value| value as u32))
        .or_else(|| token.parse::<LinkageType>().ok().map(|value| value as u32))
        .or_else(|| {
            OPENCL_STD_100_INSTRUCTION_TABLE
                .iter()
                .find(|entry| entry.opname == token)
                .map(|entry| entry.opcode.into())
        });
    vec![number.expect(token)]
}

pub fn link(modules: &[&str]) -> Result<Program, Error> {
    Program::link(modules.iter().map(|text| Module::parse(&assemble(text))).collect::<Result<_, _>>()?)
}
