//! Results and compositions as HTML, for notebooks and the web page alike.
//!
//! Styles are inline and colours follow the page's, since front ends differ in what they keep.
//! Every drawing has a bounded size, however large the thing that it shows.

mod automata;
mod blocks;
mod compositions;
mod coverage;
mod graph;
mod markup;
mod pictures;
mod results;
mod svg;
#[cfg(test)]
mod tests;
mod tree;
mod value;

pub(crate) use automata::automaton_svg;
pub use compositions::{composition_html, trace_html};
pub(crate) use coverage::coverage_html;
pub use results::{
    Relation, instance_html, model_html, report_html, stored_result_html, value_html,
};
