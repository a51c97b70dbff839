// Colours for each language. This only looks at words; the service does the reading.

const words = (list) => new RegExp(`(?:${list.trim().split(/\s+/).join("|")})(?![\\w'-])`);
const NUMBER = /\d+(?:\.\d+)?/;
const TEXT = /"(?:[^"\\\n]|\\.)*"/;
const C_COMMENT = /\/\/.*|\/\*[^]*?(?:\*\/|$)/;
const NAME = /[\p{L}_][\p{L}\p{N}_']*/u;
const CAPITALISED = /\p{Lu}[\p{L}\p{N}_']*/u;
const SIGNS = /[!#$%&*+\-/<=>?@\\^|~∀-⋿←-⇿⟵-⟿¬]/;

// For each, the kinds of token in the order in which they are tried.
const LANGUAGES = {
  cav: {
    comment: /--(?!>).*|\/-[\s!-][^]*?(?:-\/|$)/,
    keyword: words(`axiom case codatatype coinductive conjecture const corec datatype def else exists
      forall fun if import inductive infixl infixr infix lemma let match mutual not of quotient record
      some then theorem the typedef type where with`),
    literal: [NUMBER, TEXT, words("true false")],
    type: CAPITALISED,
    name: [NAME, /«[^»\n]*»/],
    operator: SIGNS,
  },
  smtlib: {
    comment: /;.*/,
    keyword: words("(?:declare|define|set|get|check)-[a-z-]+ assert prove push pop forall exists let match par ite"),
    literal: [NUMBER, TEXT, /#[xb]\w+|:[\w-]+/, words("true false")],
    type: /[A-Z][^\s()|;"]*/,
    name: /\|[^|]*\||[a-z_][^\s()|;"]*/,
    operator: SIGNS,
  },
  tptp: {
    comment: /%.*|\/\*[^]*?(?:\*\/|$)/,
    keyword: words("cnf fof tff thf tcf include axiom hypothesis definition lemma type negated_conjecture conjecture"),
    literal: [NUMBER, TEXT, /'[^'\n]*'|\$+\w+/],
    type: CAPITALISED,
    name: NAME,
    operator: SIGNS,
  },
  nun: {
    comment: /#.*/,
    keyword: words(`val axiom goal data codata rec spec pred copred copy include and fun forall exists pi
      let in if then else match with end type prop`),
    literal: [TEXT, words("true false")],
    type: CAPITALISED,
    name: NAME,
    operator: SIGNS,
  },
  lts: {
    comment: C_COMMENT,
    keyword: words("const range set property progress menu minimal deterministic compose when if then else forall"),
    literal: [NUMBER, TEXT, words("STOP END ERROR")],
    type: CAPITALISED,
    name: NAME,
    operator: SIGNS,
  },
  c: {
    comment: C_COMMENT,
    keyword: [/#\s*\w+/, words(`if else while do for switch case default break continue goto return sizeof
      typedef struct union enum static extern const volatile inline`)],
    literal: [NUMBER, TEXT, /'(?:[^'\\\n]|\\.)*'/],
    type: words("void char short int long float double signed unsigned _Bool"),
    name: /\w+/,
    operator: SIGNS,
  },
  cvt: {
    comment: C_COMMENT,
    keyword: words("fun return print execute SEQUENCE PARALLEL_PORTFOLIO PARALLEL ITE REPEAT"),
    literal: [NUMBER, TEXT, /'[^'\n]*'/],
    type: CAPITALISED,
    name: NAME,
  },
};
const EXTENSIONS = { smt2: "smtlib", smt: "smtlib", tip: "smtlib", p: "tptp", ax: "tptp", i: "c", h: "c" };

export const extension = (name) => name.split(".").pop().toLowerCase();

/** The stretches of `text` that have a colour, as [start, end, kind]. */
export function* tokens(name, text) {
  const byName = [EXTENSIONS[extension(name)], extension(name), "cav"];
  const kinds = Object.entries(LANGUAGES[byName.find((it) => Object.hasOwn(LANGUAGES, it))]);
  const groups = kinds.map(([, patterns]) => `(${[patterns].flat().map((it) => it.source).join("|")})`);
  for (const match of text.matchAll(new RegExp(groups.join("|"), "gu"))) {
    const [kind] = kinds[match.findIndex((group, at) => at > 0 && group !== undefined) - 1];
    if (kind !== "name") yield [match.index, match.index + match[0].length, kind];
  }
}
