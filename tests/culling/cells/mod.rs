//! Scenes with cells: nothing is lost, no more is drawn, and the work follows what is visible.

mod support;

mod churn;
mod hosts;
mod quality;
mod verdicts;
