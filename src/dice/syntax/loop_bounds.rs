//! The bounds of a loop. What depends on the names that it changes is checked only as it happens.

use super::bounds::Analysis;
use super::error::DiceError;
use super::limits::{MAX_DICE_THROWN, MAX_IN_LOOP};
use super::pool_bounds::{Bounds, Shape, either};
use super::tree::{Loop, Node};

const ANY: Bounds = (-MAX_IN_LOOP, MAX_IN_LOOP);

impl<'t> Analysis<'t> {
    pub(super) fn looped(&mut self, looped: &'t Loop) -> Result<Bounds, DiceError> {
        let names = self.names.len();
        let changing = self.changing.len();
        for binding in &looped.carried {
            self.give_changing(&binding.word, Shape::of_one(ANY));
        }
        self.give_changing(Loop::ROUNDS, Shape::of_one((0, 1 + self.longest_chain)));
        let own = self.names.len();
        for step in looped.steps() {
            let (mut shape, reads_changing) = self.as_far_as_known(&step.value)?;
            // The loop may end with any of the values that a name is given in a round.
            if let Some((_, earlier)) = self.names[own..].iter().rfind(|name| name.0 == step.word) {
                let Shape { total, size, die } = *earlier;
                shape = Shape {
                    total: either(shape.total, total),
                    size: either(shape.size, size),
                    die: either(shape.die, die),
                };
            }
            if step.change.is_some() || looped.carried.iter().any(|it| it.word == step.word) {
                self.give_changing(&step.word, Shape::of_one(ANY));
            } else if reads_changing {
                self.give_changing(&step.word, shape);
            } else {
                self.names.push((&step.word, shape));
            }
        }
        self.as_far_as_known(&looped.test)?;
        self.give_changing(Loop::ROUNDS, Shape::of_one((1, 1 + self.longest_chain)));
        let (least, most) = self.as_far_as_known(&looped.rest)?.0.total;
        self.names.truncate(names);
        self.changing.truncate(changing);
        Ok((least.clamp(ANY.0, ANY.1), most.clamp(ANY.0, ANY.1)))
    }

    fn give_changing(&mut self, word: &'t str, shape: Shape) {
        self.names.push((word, shape));
        self.changing.push(word);
    }

    /// The node's shape, and whether it reads a changing name. If so, it is never refused here.
    fn as_far_as_known(&mut self, node: &'t Node) -> Result<(Shape, bool), DiceError> {
        let reads_changing = self.changing.iter().any(|word| node.reads(word));
        let names = self.names.len();
        let changing = self.changing.len();
        let shape = match self.shape(node) {
            Err(_) if reads_changing => {
                self.names.truncate(names);
                self.changing.truncate(changing);
                Shape { total: ANY, size: (0, MAX_DICE_THROWN.cast_signed()), die: ANY }
            }
            shape => shape?,
        };
        Ok((shape, reads_changing))
    }
}
