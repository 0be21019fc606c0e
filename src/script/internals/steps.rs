//! Takes a function that waits apart, down to each call that waits and no further. Rhai runs the parts.

use rhai::{
    ASTFlags, Engine, Expr, FlowControl, ImmutableString, Module, OptimizationLevel, Position, Stmt, StmtBlock,
};

use super::outline::Outline;
use super::parse::Function;
use super::rewrite::{Shortcuts, statements_with_shortcuts, with_shortcuts};
use super::runner::{Code, register_native};

pub struct Block {
    /// Each with the number of the function's calls that wait, up to its end.
    pub steps: Vec<(Step, usize)>,
    /// How many of the function's variables outlive it.
    pub outer_variables: usize,
}

pub enum Step {
    /// Statements that do not wait. They may break, continue or return.
    Plain(Code),
    /// One of the function's calls that wait.
    Call(usize),
    Block(Block),
    /// An `if` or a `switch`, which gives the index of the block to run, or else `()`.
    Choice(Code, Vec<Block>),
    /// Any test is one of its steps.
    Loop(Block),
    For(For),
}

pub struct For {
    pub items: Code,
    /// Gives an array of all that a `for` would take from the newest variable.
    pub lister: Code,
    /// The counter's if it has one, and then the item's.
    pub names: Vec<ImmutableString>,
    /// How many others it is in.
    pub depth: usize,
    pub body: Block,
}

/// A call of `wait`, or of a helper that waits.
pub struct WaitingCall {
    pub name: ImmutableString,
    pub position: Position,
    /// How many it has.
    pub arguments: usize,
    pub inputs: Inputs,
    /// Those that exist there, in the order that they were declared.
    pub variables: Vec<Variable>,
    /// The names of each `for` that it is in, from the outermost.
    pub loops: Vec<Vec<ImmutableString>>,
}

pub enum Inputs {
    Arguments(Vec<Code>),
    /// Gives an array of what is before the dot and then the arguments, or `()` if a `?.` skips the call.
    OfMethod(Code),
}

#[derive(Clone)]
pub struct Variable {
    pub name: ImmutableString,
    pub is_constant: bool,
    /// The start of the outermost loop that the call is in, and that the variable is older than.
    pub loop_start: Option<Position>,
}

/// `waits` is given a function's name and number of arguments. A call that is no statement of its own is left out.
pub fn steps_of<S: Shortcuts>(
    function: &Function,
    waits: &dyn Fn(&str, usize) -> bool,
    shortcuts: &S,
) -> (Block, Vec<WaitingCall>) {
    let mut splitter = Splitter { waits, shortcuts, calls: Vec::new(), variables: Vec::new(), loops: Vec::new() };
    (splitter.block(&function.parameters, &function.statements), splitter.calls)
}

struct Splitter<'a, S> {
    waits: &'a dyn Fn(&str, usize) -> bool,
    shortcuts: &'a S,
    calls: Vec<WaitingCall>,
    variables: Vec<Variable>,
    loops: Vec<Vec<ImmutableString>>,
}

impl<S: Shortcuts> Splitter<'_, S> {
    /// It starts with variables of those `names`.
    fn block(&mut self, names: &[ImmutableString], statements: &[Stmt]) -> Block {
        let (outer_variables, mut steps, mut plain) = (self.variables.len(), Vec::new(), Vec::new());
        names.iter().for_each(|name| self.declare(name, false, None));
        for statement in statements {
            let calls_before = self.calls.len();
            if let Some(step) = self.step(statement) {
                steps.extend(self.plain(&mut plain).map(|plain| (plain, calls_before)));
                steps.push((step, self.calls.len()));
                continue;
            }
            if let Stmt::Var(parts, flags, _) = statement {
                self.declare(&parts.0.name, flags.contains(ASTFlags::CONSTANT), parts.2.map(usize::from));
            }
            plain.push(statement.clone());
        }
        steps.extend(self.plain(&mut plain).map(|plain| (plain, self.calls.len())));
        self.variables.truncate(outer_variables);
        Block { steps, outer_variables }
    }

    fn plain(&self, statements: &mut Vec<Stmt>) -> Option<Step> {
        let start = statements.first()?.position();
        Some(Step::Plain(statements_with_shortcuts(std::mem::take(statements), start, self.shortcuts)))
    }

    /// A second `let` of a name in one block takes the place of the first, which is `from_end` of the variables.
    fn declare(&mut self, name: &ImmutableString, is_constant: bool, from_end: Option<usize>) {
        let (variable, count) = (Variable { name: name.clone(), is_constant, loop_start: None }, self.variables.len());
        match from_end {
            Some(from_end) => self.variables[count - from_end] = variable,
            None => self.variables.push(variable),
        }
    }

    /// `None` unless it waits.
    fn step(&mut self, statement: &Stmt) -> Option<Step> {
        let outline = Outline::of(std::slice::from_ref(statement));
        outline.calls.iter().find(|call| (self.waits)(&call.name, call.arguments.len()))?;
        let start = statement.position();
        let label = |index: usize| Expr::IntegerConstant(index as i64, start);
        let alone = |statement: Stmt| StmtBlock::new([statement], start, start);
        let choose =
            |test: &Expr, body, branch| Stmt::If(FlowControl { expr: test.clone(), body, branch }.into(), start);
        let (stop, go_on) = (alone(Stmt::BreakLoop(None, ASTFlags::BREAK, start)), StmtBlock::empty(start));
        Some(match statement {
            Stmt::FnCall(call, position) => self.call(Expr::FnCall(call.clone(), *position))?,
            Stmt::Expr(expression) => match &**expression {
                Expr::Stmt(block) => Step::Block(self.block(&[], block.statements())),
                other => self.call(other.clone())?,
            },
            Stmt::Block(block) => Step::Block(self.block(&[], block.statements())),
            Stmt::If(flow, _) => {
                let [first, second] = [0, 1].map(|index| alone(Stmt::Expr(label(index).into())));
                let blocks = [&flow.body, &flow.branch].map(|block| self.block(&[], block.statements()));
                Step::Choice(self.code(Expr::Stmt(alone(choose(&flow.expr, first, second)).into())), blocks.into())
            }
            Stmt::Switch(parts, _) => {
                let mut parts = parts.clone();
                let arms = parts.1.expressions.iter_mut().enumerate();
                let arms = arms.map(|(index, arm)| Stmt::Expr(std::mem::replace(&mut arm.rhs, label(index)).into()));
                let blocks = arms.map(|arm| self.block(&[], &[arm])).collect();
                Step::Choice(self.code(Expr::Stmt(alone(Stmt::Switch(parts, start)).into())), blocks)
            }
            Stmt::While(flow, _) => {
                let test = (!matches!(flow.expr, Expr::Unit(_))).then(|| choose(&flow.expr, go_on, stop));
                let steps = Vec::from_iter(test.into_iter().chain([Stmt::Block(flow.body.clone().into())]));
                Step::Loop(self.loop_body(start, &[], &steps))
            }
            // As in Rhai, `continue` skips the test.
            Stmt::Do(flow, flags, _) => {
                let is_until = flags.contains(ASTFlags::NEGATED);
                let test = if is_until { choose(&flow.expr, stop, go_on) } else { choose(&flow.expr, go_on, stop) };
                Step::Loop(self.loop_body(start, &[], &[Stmt::Block(flow.body.clone().into()), test]))
            }
            Stmt::For(parts, _) => {
                let (item, counter, flow) = &**parts;
                let names = Vec::from_iter(counter.iter().chain([item]).map(|variable| variable.name.clone()));
                self.loops.push(names.clone());
                let body = self.loop_body(start, &names, flow.body.statements());
                self.loops.pop();
                let (items, lister) = (self.code(flow.expr.clone()), self.lister());
                Step::For(For { items, lister, names, depth: self.loops.len(), body })
            }
            _ => return None,
        })
    }

    fn loop_body(&mut self, start: Position, names: &[ImmutableString], statements: &[Stmt]) -> Block {
        let before = self.variables.clone();
        self.variables.iter_mut().for_each(|variable| _ = variable.loop_start.get_or_insert(start));
        let body = self.block(names, statements);
        self.variables = before;
        body
    }

    /// `None` unless the last thing that `expression` does is a call that waits.
    fn call(&mut self, mut expression: Expr) -> Option<Step> {
        let last = last_link(&mut expression);
        let is_method = matches!(last, Expr::MethodCall(..));
        let (Expr::FnCall(call, position) | Expr::MethodCall(call, position)) = last else { return None };
        let (name, arguments, position) = (call.name.clone(), call.args.len(), *position);
        if !(self.waits)(&name, arguments) {
            return None;
        }
        let inputs = if is_method {
            let mut stand_in = parsed(&format!("it.{GIVE_INPUTS}({})", "0,".repeat(arguments)));
            let [Stmt::Expr(stand_in)] = &mut stand_in[..] else { return None };
            let Expr::MethodCall(stand_in, _) = last_link(stand_in) else { return None };
            (call.name, call.hashes) = (stand_in.name.clone(), stand_in.hashes);
            Inputs::OfMethod(self.code(expression))
        } else {
            Inputs::Arguments(call.args.drain(..).map(|argument| self.code(argument)).collect())
        };
        let (variables, loops) = (self.variables.clone(), self.loops.clone());
        self.calls.push(WaitingCall { name, position, arguments, inputs, variables, loops });
        Some(Step::Call(self.calls.len() - 1))
    }

    fn lister(&self) -> Code {
        let statements = parsed("let subject; { let items = []; for item in subject { items += [item]; } items }");
        statements_with_shortcuts(statements[1..].to_vec(), Position::NONE, self.shortcuts)
    }

    fn code(&self, expression: Expr) -> Code {
        with_shortcuts(expression, self.shortcuts)
    }
}

/// Only Rhai's parser can say where a variable is, or what a function is known by.
fn parsed(text: &str) -> Vec<Stmt> {
    let tree = Engine::new_raw().set_optimization_level(OptimizationLevel::None).compile(text);
    tree.expect("it is no script's text").statements().to_vec()
}

/// Chains nest to the right. After an index that ends one, which has `BREAK`, there is no link.
fn last_link(chain: &mut Expr) -> &mut Expr {
    let goes_on = match &*chain {
        Expr::Index(pair, flags, _) => {
            !flags.contains(ASTFlags::BREAK) && matches!(pair.rhs, Expr::Dot(..) | Expr::Index(..))
        }
        other => matches!(other, Expr::Dot(..)),
    };
    match (goes_on, chain) {
        (true, Expr::Dot(pair, ..) | Expr::Index(pair, ..)) => last_link(&mut pair.rhs),
        (_, last) => last,
    }
}

/// A method that takes the place of one that waits, so that Rhai works out the inputs in its own order.
const GIVE_INPUTS: &str = "__give_inputs";

pub fn register_steps(engine: &mut Engine) {
    /// Rhai can find no function that takes more values of any type.
    const MOST_INPUTS: usize = 16;
    let mut module = Module::new();
    for count in 1..=MOST_INPUTS {
        register_native(&mut module, GIVE_INPUTS, count, |inputs| {
            Ok(inputs.iter().map(|input| (**input).clone()).collect())
        });
    }
    engine.register_global_module(module.into());
}
