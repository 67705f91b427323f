//! Reorders `a * b + c * d + e` as `e + a * b + c * d`, in which every product can be fused.
//!
//! Other compilers do this where reassociation is allowed. NVRTC cannot be told that it is.

use rspirv::spirv::Op;

use super::body::Body;
use crate::spirv::{Id, Instruction};

/// With the other operand, as many as a formula can name.
const MOST_PRODUCTS: usize = 9;

impl Body<'_, '_> {
    /// The terms of the sum that `addition` ends, in a better order, if there is one.
    pub fn fusable_terms(&self, addition: &Instruction) -> Option<Vec<Id>> {
        let [a, b] = self.reorderable(addition.result, Op::FAdd)?;
        [(a, b), (b, a)].into_iter().find_map(|(sum, other)| {
            let products = self.products_in(sum).filter(|_| self.reorderable(other, Op::FMul).is_none())?;
            Some([other].into_iter().chain(products).collect())
        })
    }

    /// The terms of `sum`, if all are products and nothing else needs its partial results.
    fn products_in(&self, mut sum: Id) -> Option<Vec<Id>> {
        let is_product = |id| self.reorderable(id, Op::FMul).is_some();
        let mut products = Vec::new();
        while products.is_empty() || !is_product(sum) {
            let is_ours = self.use_counts.get(&sum) == Some(&1) && products.len() + 1 < MOST_PRODUCTS;
            let [a, b] =
                self.reorderable(sum, Op::FAdd).filter(|_| is_ours && self.defined.contains(&sum))?;
            let (product, rest) = [(b, a), (a, b)].into_iter().find(|&(term, _)| is_product(term))?;
            products.push(product);
            sum = rest;
        }
        products.push(sum);
        Some(products.into_iter().rev().collect())
    }

    /// The operands of `id`, if it is an `op` that may be reassociated.
    fn reorderable(&self, id: Id, op: Op) -> Option<[Id; 2]> {
        let definition = self.module.definition(id).ok().filter(|definition| definition.op == op)?;
        definition.leading().ok().filter(|_| self.module.decorations(id).fast_math.reassociation())
    }
}
