//! A chain such as `this.grid[y][x].hits += 1`, taken apart into a root and a list of links.
//!
//! Its *inputs* are the expressions inside it: the value assigned, the indices and the arguments. As in Rhai, they
//! are all worked out first. The engine then follows the links, and can have Rhai run any that it does not know.

use std::cell::OnceCell;
use std::num::NonZeroUsize;
use std::ops::Range;

use rhai::{ASTFlags, BinaryExpr, Dynamic, Expr, FnCallExpr, ImmutableString, OpAssignment, Position, Stmt, StmtBlock};

use super::runner::{Context, RhaiResult};

pub enum Root {
    This,
    Local(ImmutableString),
    /// A name that no `let` has declared: a constant's, or else a function's.
    Outer(ImmutableString),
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
    /// `name(all before it, inputs)`, which is also how Rhai reads `input in all before it`.
    Function(ImmutableString, Range<usize>),
    /// The links after it get a copy. Of a function's arguments, only a plain variable is not one.
    Copy,
}

pub struct Chain {
    pub root: Root,
    pub links: Vec<Link>,
    /// `=`, `+=` or the like. The value is the first input.
    pub assigns: Option<&'static str>,
    root_node: Expr,
    /// Each link as Rhai has it, without its inputs.
    nodes: Vec<Node>,
    assignment: Option<OpAssignment>,
    input_count: usize,
    /// The name of the variables that hold values for Rhai. No script can write it.
    temporary: ImmutableString,
    /// For each link, and then for the assignment: what Rhai runs from there, and the link that follows that.
    pieces: Vec<OnceCell<(Expr, usize)>>,
}

/// A link in Rhai's tree.
pub(super) struct Node {
    pub expression: Expr,
    pub is_index: bool,
    flags: ASTFlags,
    /// Of the dot or the bracket.
    position: Position,
}

/// The root of a tree, and each link after it. Chains nest to the right: `a.b[c]` is `a . (b [ c ])`.
pub(super) fn flatten(mut tree: &Expr) -> (&Expr, Vec<Node>) {
    let (mut root, mut nodes) = (tree, Vec::<Node>::new());
    while let Expr::Dot(pair, flags, position) | Expr::Index(pair, flags, position) = tree {
        match nodes.last_mut() {
            // In `a[b.c]`, what follows the bracket is the index and not more links.
            Some(last) if last.flags.contains(ASTFlags::BREAK) => break,
            Some(last) => last.expression = pair.lhs.clone(),
            None => root = &pair.lhs,
        }
        let is_index = matches!(tree, Expr::Index(..));
        nodes.push(Node { expression: pair.rhs.clone(), is_index, flags: *flags, position: *position });
        tree = &pair.rhs;
    }
    (root, nodes)
}

/// The name of a variable that is neither a parameter nor made by `let`.
pub(super) fn outer_name(node: &Expr) -> Option<&ImmutableString> {
    match node {
        Expr::Variable(variable, None, _) if variable.0.is_none() => Some(&variable.1),
        _ => None,
    }
}

impl Chain {
    /// Takes apart `target`, and gives the inputs too, in Rhai's order. It may be assigned to, or be the first
    /// argument of a `function`, which has only its other arguments.
    pub(super) fn new(
        target: &Expr,
        assignment: Option<(OpAssignment, Expr)>,
        function: Option<(FnCallExpr, Position)>,
    ) -> (Chain, Vec<Expr>) {
        let (assignment, value) = assignment.unzip();
        let (root_node, mut nodes) = flatten(target);
        if let Some((call, position)) = function {
            let copy = (!nodes.is_empty()).then_some(Expr::Unit(position));
            let node = |expression| Node { expression, is_index: false, flags: ASTFlags::empty(), position };
            nodes.extend(copy.into_iter().chain([Expr::FnCall(call.into(), position)]).map(node));
        }
        let mut inputs = Vec::from_iter(value);
        let links: Vec<_> = nodes.iter_mut().map(|node| take_inputs(node, &mut inputs)).collect();
        let root = match (root_node, outer_name(root_node)) {
            (_, Some(name)) => Root::Outer(name.clone()),
            (Expr::Variable(variable, ..), _) => Root::Local(variable.1.clone()),
            (Expr::ThisPtr(_), _) => Root::This,
            _ => Root::Computed,
        };
        let mut root_node = root_node.clone();
        if matches!(root, Root::Computed) {
            let start = root_node.start_position();
            inputs.push(std::mem::replace(&mut root_node, Expr::Unit(start)));
        }
        let chain = Chain {
            root,
            assigns: assignment.as_ref().map(|operator| operator.get_op_assignment_info().map_or("=", |info| info.3)),
            root_node,
            nodes,
            assignment,
            input_count: inputs.len(),
            temporary: "(temporary)".into(),
            pieces: vec![OnceCell::new(); links.len() + 1],
            links,
        };
        (chain, inputs)
    }

    /// Where to report a mistake in that link. Past the last link, that is the last.
    pub fn position(&self, link: usize) -> Position {
        self.nodes.get(link).or(self.nodes.last()).map_or(&self.root_node, |node| &node.expression).position()
    }

    /// Whether that link is written `?.` or `?[`.
    #[inline]
    pub fn is_optional(&self, link: usize) -> bool {
        self.nodes[link].flags.contains(ASTFlags::NEGATED)
    }

    /// Has Rhai work out a root that is no variable or constant. It is a function's name, or a mistake.
    pub fn run_root(&self, context: &mut Context) -> RhaiResult {
        context.eval_expression_tree(&(&self.root_node).into())
    }

    /// Has Rhai apply the links from `first` to `value`, which they may change, and stop after one call.
    /// Gives the result, and the link to go on from.
    pub fn run_piece(
        &self,
        context: &mut Context,
        first: usize,
        inputs: &[Dynamic],
        value: &mut Dynamic,
    ) -> RhaiResult<(Dynamic, usize)> {
        let (code, next) = self.pieces[first].get_or_init(|| self.piece(first));
        let scope = context.scope_mut();
        let length = scope.len();
        for input in inputs {
            scope.push_dynamic(self.temporary.clone(), input.clone());
        }
        // A value that is read-only makes a constant.
        scope.push_dynamic(self.temporary.clone(), value.take());
        let result = context.eval_expression_tree(&code.into());
        *value = context.scope_mut().get_mut(&self.temporary).map(Dynamic::take).unwrap_or_default();
        context.scope_mut().rewind(length);
        Ok((result?, *next))
    }

    /// Puts links together again, with temporary variables for the value and the inputs.
    fn piece(&self, first: usize) -> (Expr, usize) {
        let variable = |from_end, position| {
            Expr::Variable(Box::new((NonZeroUsize::new(from_end), self.temporary.clone())), None, position)
        };
        let value = variable(1, self.root_node.position());
        let input = |index: usize, position| variable(self.input_count + 1 - index, position);
        let node = |link: usize| match (&self.links[link], self.nodes[link].expression.clone()) {
            (Link::Index(index), node) => input(*index, node.position()),
            (Link::Method(_, arguments), Expr::MethodCall(mut call, position)) => {
                call.args.extend(arguments.clone().map(|index| input(index, position)));
                Expr::MethodCall(call, position)
            }
            (Link::Function(_, arguments), Expr::FnCall(mut call, position)) => {
                call.args.push(value.clone());
                call.args.extend(arguments.clone().map(|index| input(index, position)));
                Expr::FnCall(call, position)
            }
            (_, node) => node,
        };
        let keys = self.links[first..].iter().take_while(|link| matches!(link, Link::Property(_) | Link::Index(_)));
        let mut end = first + keys.count();
        match self.links.get(end) {
            Some(Link::Function(..)) => return (node(end), end + 1),
            Some(Link::Method(..)) => end += 1,
            _ => {}
        }
        let mut tree = if first == end { value.clone() } else { node(end - 1) };
        for link in (first..end).rev() {
            let Node { is_index, flags, position, .. } = self.nodes[link];
            let pair = BinaryExpr { lhs: if link == first { value.clone() } else { node(link - 1) }, rhs: tree };
            let join = if is_index { Expr::Index } else { Expr::Dot };
            // With a variable for its index, a link never needs to say where the index ends.
            tree = join(pair.into(), flags - ASTFlags::BREAK, position);
        }
        if let Some(operator) = self.assignment.clone().filter(|_| end == self.links.len()) {
            let position = operator.position();
            let assignment = Stmt::Assignment(Box::new((operator, BinaryExpr { lhs: tree, rhs: input(0, position) })));
            tree = Expr::Stmt(StmtBlock::new([assignment], position, position).into());
        }
        (tree, end)
    }
}

/// Moves a node's index or arguments to the end of `inputs`.
fn take_inputs(node: &mut Node, inputs: &mut Vec<Expr>) -> Link {
    let first = inputs.len();
    let mut take_arguments = |call: &mut FnCallExpr| {
        inputs.extend(call.args.drain(..));
        first..inputs.len()
    };
    match &mut node.expression {
        index if node.is_index => {
            inputs.push(std::mem::replace(index, Expr::Unit(index.start_position())));
            Link::Index(first)
        }
        Expr::Property(property, _) => Link::Property(property.2.clone().into()),
        Expr::MethodCall(call, _) => Link::Method(call.name.clone(), take_arguments(call)),
        Expr::FnCall(call, _) => Link::Function(call.name.clone(), take_arguments(call)),
        _ => Link::Copy,
    }
}
