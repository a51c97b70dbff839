//! z3 and cvc5, as processes that answer many scripts.
//!
//! A script is limited by the solver's own count of its work, and a process by its processor time.
//! Neither depends on how busy the machine is.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

/// A process is replaced after this many scripts, well before its processor time is up.
const SCRIPTS_PER_PROCESS: u32 = 60;
const LIMITS: &str = "ulimit -c 0; ulimit -t 1";
const END: &str = "end of answer";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reply {
    Sat,
    Unsat,
    Unknown,
    /// It found an error in the script, or crashed, or ran out of processor time.
    Failed,
}

struct Program {
    name: &'static str,
    arguments: &'static str,
    /// What starts a session.
    preamble: &'static str,
    /// What stands for `(check-sat)`.
    check: &'static str,
    /// What undoes a script that declares datatypes.
    forgetting: &'static str,
    /// Words that show a script to be beyond the oldest version in use.
    lacks: &'static [&'static str],
}

static PROGRAMS: [Program; 2] = [
    Program {
        name: "z3",
        arguments: "-in",
        preamble: "",
        // A standing limit would add up the work of all the scripts.
        check: "(set-option :rlimit 15000)(check-sat)(set-option :rlimit 0)",
        forgetting: "(reset)",
        lacks: &[
            "set.",
            "(Set ",
            "uple",
            "codatatypes",
            "(par ",
            "_total",
            "eqrange",
            "addo ",
            "subo ",
            "mulo ",
            "nego ",
        ],
    },
    Program {
        name: "cvc5",
        arguments: "--lang=smt2 --incremental --finite-model-find --sets-ext --rlimit-per=3000",
        preamble: "(set-logic ALL)",
        check: "(check-sat)",
        forgetting: "(pop 1)",
        lacks: &["(lambda ", "(Array (Array", "_total", "(rem ", "eqrange", "bvnego"],
    },
];

pub struct Peer {
    program: &'static Program,
    session: Option<Session>,
}

struct Session {
    child: Child,
    scripts: u32,
}

impl Peer {
    /// Both peers, or the error of one that does not work.
    pub fn both() -> io::Result<Vec<Self>> {
        let start = |program: &'static Program| {
            let (name, mut peer) = (program.name, Self { program, session: None });
            match peer.ask("(assert false) (check-sat)") {
                Some(Reply::Unsat) => Ok(peer),
                _ => Err(io::Error::other(format!("{name} is not installed, or does not answer"))),
            }
        };
        PROGRAMS.iter().map(start).collect()
    }

    pub fn name(&self) -> &'static str {
        self.program.name
    }

    /// The answer to a script with one `check-sat`, unless the script is beyond this peer.
    pub fn ask(&mut self, script: &str) -> Option<Reply> {
        if self.program.lacks.iter().any(|word| script.contains(word)) {
            return None;
        }
        let reply = self.exchange(script).unwrap_or(Reply::Failed);
        self.session.take_if(|it| reply == Reply::Failed || it.scripts >= SCRIPTS_PER_PROCESS);
        Some(reply)
    }

    fn exchange(&mut self, script: &str) -> io::Result<Reply> {
        let preamble = if self.session.is_none() { self.program.preamble } else { "" };
        let session = match &mut self.session {
            Some(session) => session,
            none => none.insert(Session::start(self.program)?),
        };
        session.scripts += 1;
        let script =
            script.replace("(set-logic ALL)", "").replace("(check-sat)", self.program.check);
        let closing = if script.contains("datatype") { self.program.forgetting } else { "(pop 1)" };
        let (Some(input), Some(output)) = (&mut session.child.stdin, &mut session.child.stdout)
        else {
            return Ok(Reply::Failed);
        };
        input.write_all(
            format!("{preamble}(push 1)\n{script}{closing}(echo \"{END}\")\n").as_bytes(),
        )?;
        let mut reply = Reply::Failed;
        for line in BufReader::new(output).lines() {
            reply = match line?.trim_matches('"') {
                END => return Ok(reply),
                "sat" => Reply::Sat,
                "unsat" => Reply::Unsat,
                "unknown" => Reply::Unknown,
                _ => break,
            };
        }
        Ok(Reply::Failed)
    }
}

impl Session {
    fn start(Program { name, arguments, .. }: &Program) -> io::Result<Self> {
        let mut command = Command::new("sh");
        command.args(["-c", &format!("{LIMITS}; exec {name} {arguments}")]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        Ok(Self { child: command.spawn()?, scripts: 0 })
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
