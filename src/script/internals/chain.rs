//! A chain such as `this.grid[y][x].hits += 1`, taken apart into a root and a list of links.
//!
//! Its *inputs* are the expressions inside it: the value assigned, the indices and the arguments.
//! Once they are worked out, the engine can follow some of the links itself, and leave the rest to Rhai.

use std::cell::OnceCell;
use std::num::NonZeroUsize;
use std::ops::Range;

use rhai::{
    ASTFlags, BinaryExpr, Dynamic, EvalContext, Expr, ImmutableString, OpAssignment, Position, Stmt, StmtBlock,
};

use super::direct::RhaiResult;

pub enum Root {
    This,
    Local(ImmutableString),
    Constant(ImmutableString),
    /// Any other expression, as in `find("player").x`. It is the last input.
    Computed,
}

pub enum Link {
    /// `.name`, as a string.
    Property(Dynamic),
    /// `[input]`.
    Index(usize),
    /// `.name(inputs)`.
    Method(ImmutableString, Range<usize>),
}

pub struct Chain {
    pub root: Root,
    pub links: Vec<Link>,
    /// `=`, `+=` or the like. The value is the first input.
    pub assigns: Option<&'static str>,
    root_node: Expr,
    nodes: Vec<LinkNode>,
    assignment: Option<OpAssignment>,
    input_count: usize,
    /// The name of the variables that hold the inputs for Rhai. No script can write it.
    temporary: ImmutableString,
    /// The whole chain, and then what is left of it from each link on.
    remainders: Vec<OnceCell<Box<Expr>>>,
}

/// A link as Rhai has it, without its inputs.
struct LinkNode {
    node: Expr,
    flags: ASTFlags,
    /// Of the dot or the bracket.
    position: Position,
}

/// The variable that is `depth` from the end of the scope.
fn variable(name: &ImmutableString, depth: usize, position: Position) -> Expr {
    Expr::Variable(Box::new((NonZeroUsize::new(depth), name.clone())), None, position)
}

fn depth_of(node: &Expr) -> Option<usize> {
    let Expr::Variable(variable, short, _) = node else { return None };
    short.map(|depth| usize::from(depth.get())).or(variable.0.map(NonZeroUsize::get))
}

impl Chain {
    /// Takes apart `target`, with one more link if there is a `method`. Also gives the inputs, in Rhai's order.
    pub(super) fn new(
        target: Expr,
        assignment: Option<(OpAssignment, Expr)>,
        method: Option<Expr>,
    ) -> (Chain, Vec<Expr>) {
        let (assignment, value) = assignment.unzip();
        let mut inputs = Vec::from_iter(value);
        let (root_node, mut parts) = flatten(target);
        parts
            .extend(method.map(|node| (false, LinkNode { position: node.position(), flags: ASTFlags::empty(), node })));
        let mut links = Vec::new();
        for (is_index, LinkNode { node, .. }) in &mut parts {
            let first = inputs.len();
            links.push(match node {
                Expr::Property(property, _) if !*is_index => Link::Property(property.2.clone().into()),
                Expr::MethodCall(call, _) if !*is_index => {
                    inputs.extend(call.args.drain(..));
                    Link::Method(call.name.clone(), first..inputs.len())
                }
                index => {
                    inputs.push(std::mem::replace(index, Expr::Unit(index.start_position())));
                    Link::Index(first)
                }
            });
        }
        let start = root_node.start_position();
        let (root, root_node) = match &root_node {
            Expr::ThisPtr(_) => (Root::This, root_node),
            Expr::Variable(name, ..) if depth_of(&root_node).is_some() => (Root::Local(name.1.clone()), root_node),
            Expr::Variable(name, ..) => (Root::Constant(name.1.clone()), root_node),
            _ => {
                inputs.push(root_node);
                (Root::Computed, Expr::Unit(start))
            }
        };
        let chain = Chain {
            root,
            assigns: assignment.as_ref().map(|operator| operator.get_op_assignment_info().map_or("=", |info| info.3)),
            root_node,
            nodes: parts.into_iter().map(|(_, node)| node).collect(),
            assignment,
            input_count: inputs.len(),
            temporary: "(temporary)".into(),
            remainders: vec![OnceCell::new(); links.len() + 2],
            links,
        };
        (chain, inputs)
    }

    /// Of that link, or else of the last.
    pub fn position(&self, link: usize) -> Position {
        self.nodes.get(link).or(self.nodes.last()).map_or(&self.root_node, |link| &link.node).position()
    }

    /// Has Rhai run the whole chain.
    pub fn run_whole(&self, context: &mut EvalContext, inputs: &[Dynamic]) -> RhaiResult {
        let code = self.remainders[0].get_or_init(|| {
            let root = match (&self.root, depth_of(&self.root_node)) {
                (Root::Local(name), Some(depth)) => {
                    variable(name, depth + self.input_count + 1, self.root_node.position())
                }
                (Root::Computed, _) => variable(&self.temporary, 2, self.root_node.position()),
                _ => self.root_node.clone(),
            };
            self.remainder(root, 0)
        });
        self.run(context, code, inputs, &mut Dynamic::default())
    }

    /// Has Rhai run the links from `link` on, on `value`, which they may change.
    pub fn run_from(
        &self,
        context: &mut EvalContext,
        link: usize,
        inputs: &[Dynamic],
        value: &mut Dynamic,
    ) -> RhaiResult {
        let code = self.remainders[link + 1]
            .get_or_init(|| self.remainder(variable(&self.temporary, 1, self.root_node.position()), link));
        self.run(context, code, inputs, value)
    }

    fn run(&self, context: &mut EvalContext, code: &Expr, inputs: &[Dynamic], value: &mut Dynamic) -> RhaiResult {
        let (scope, is_constant) = (context.scope_mut(), value.is_read_only());
        let length = scope.len();
        for input in inputs {
            scope.push_dynamic(self.temporary.clone(), input.clone());
        }
        match is_constant {
            true => scope.push_constant_dynamic(self.temporary.clone(), value.take()),
            false => scope.push_dynamic(self.temporary.clone(), value.take()),
        };
        let result = context.eval_expression_tree(&code.into());
        *value = context.scope_mut().get_mut(&self.temporary).map(Dynamic::take).unwrap_or_default();
        context.scope_mut().rewind(length);
        result
    }

    /// Puts the links from `first` on together again, with variables for the inputs.
    fn remainder(&self, root: Expr, first: usize) -> Box<Expr> {
        let input = |index: usize, position| variable(&self.temporary, self.input_count + 1 - index, position);
        let node = |link: usize| match (&self.links[link], self.nodes[link].node.clone()) {
            (Link::Index(index), node) => input(*index, node.position()),
            (Link::Method(_, arguments), Expr::MethodCall(mut call, position)) => {
                call.args.extend(arguments.clone().map(|index| input(index, position)));
                Expr::MethodCall(call, position)
            }
            (_, node) => node,
        };
        // Chains nest to the right: `a.b[c]` is `a . (b [ c ])`.
        let mut tree = if first == self.links.len() { root.clone() } else { node(self.links.len() - 1) };
        for link in (first..self.links.len()).rev() {
            let pair =
                Box::new(BinaryExpr { lhs: if link == first { root.clone() } else { node(link - 1) }, rhs: tree });
            let LinkNode { flags, position, .. } = self.nodes[link];
            let join = if matches!(self.links[link], Link::Index(_)) { Expr::Index } else { Expr::Dot };
            // With a variable for its index, a link never needs to say where the index ends.
            tree = join(pair, flags - ASTFlags::BREAK, position);
        }
        let Some(operator) = self.assignment.clone() else { return Box::new(tree) };
        let position = operator.position();
        let assignment = Stmt::Assignment(Box::new((operator, BinaryExpr { lhs: tree, rhs: input(0, position) })));
        Box::new(Expr::Stmt(StmtBlock::new([assignment], position, position).into()))
    }
}

/// The root, and each link with whether it is an index.
fn flatten(mut tree: Expr) -> (Expr, Vec<(bool, LinkNode)>) {
    let (mut nodes, mut joints) = (Vec::new(), Vec::new());
    loop {
        let is_index = matches!(tree, Expr::Index(..));
        // In `a[b.c]`, what follows the bracket is the index and not more links.
        let has_ended = joints.last().is_some_and(|&(_, flags, _): &(_, ASTFlags, _)| flags.contains(ASTFlags::BREAK));
        match tree {
            Expr::Dot(pair, flags, position) | Expr::Index(pair, flags, position) if !has_ended => {
                joints.push((is_index, flags, position));
                nodes.push(pair.lhs);
                tree = pair.rhs;
            }
            last => break nodes.push(last),
        }
    }
    let root = nodes.remove(0);
    let link = |(node, (is_index, flags, position))| (is_index, LinkNode { node, flags, position });
    (root, nodes.into_iter().zip(joints).map(link).collect())
}
