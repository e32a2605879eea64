//! Figures, their targets, and how they are shown.

use crate::{chart::Lead, machine::Machine, options::Options};
use serde::Serialize;
use serde_json::{Value, json};

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    AtMost(f64),
    AtLeast(f64),
    /// The figure, divided by its baseline.
    RatioAtMost(f64),
    RatioAtLeast(f64),
}

#[derive(Serialize)]
pub struct Figure {
    name: String,
    value: f64,
    unit: &'static str,
    baseline: Option<Baseline>,
    targets: Vec<Target>,
}

/// The same figure of a peer, or of a smaller case.
#[derive(Serialize)]
struct Baseline {
    name: String,
    value: f64,
}

impl Figure {
    pub fn new(name: impl Into<String>, value: f64, unit: &'static str) -> Self {
        Self { name: name.into(), value, unit, baseline: None, targets: Vec::new() }
    }

    pub fn beside(self, name: impl Into<String>, value: f64) -> Self {
        Self { baseline: Some(Baseline { name: name.into(), value }), ..self }
    }

    pub fn aim(mut self, target: impl Into<Option<Target>>) -> Self {
        self.targets.extend(target.into());
        self
    }

    fn ratio(&self) -> f64 {
        self.baseline.as_ref().map_or(f64::NAN, |baseline| self.value / baseline.value)
    }

    fn lead(&self, case: &str) -> Option<Lead> {
        let (times, target) = match *self.targets.first()? {
            Target::RatioAtLeast(least) => (self.ratio(), least),
            Target::RatioAtMost(most) => (self.ratio().recip(), most.recip()),
            Target::AtMost(_) | Target::AtLeast(_) => return None,
        };
        let label = format!("{case}: {}, beside {}", self.name.to_lowercase(), self.baseline.as_ref()?.name);
        Some(Lead { label, times, target })
    }

    fn is_met(&self) -> bool {
        self.targets.iter().all(|target| match *target {
            Target::AtMost(most) => self.value <= most,
            Target::AtLeast(least) => self.value >= least,
            Target::RatioAtMost(most) => self.ratio() <= most,
            Target::RatioAtLeast(least) => self.ratio() >= least,
        })
    }

    /// Name, value, baseline, targets and verdict.
    fn cells(&self) -> [String; 5] {
        let amount = |value| format!("{} {}", number(value), self.unit);
        let baseline = self.baseline.as_ref();
        let baseline = baseline.map(|it| format!("{}× {} ({})", number(self.ratio()), it.name, amount(it.value)));
        let targets = self.targets.iter().map(|target| match *target {
            Target::AtMost(most) => format!("≤ {}", amount(most)),
            Target::AtLeast(least) => format!("≥ {}", amount(least)),
            Target::RatioAtMost(most) => format!("≤ {most}×"),
            Target::RatioAtLeast(least) => format!("≥ {least}×"),
        });
        let verdict = match self.is_met() {
            _ if self.targets.is_empty() => "",
            true => "met",
            false => "MISSED",
        };
        let targets = targets.collect::<Vec<_>>().join(", ");
        [self.name.clone(), amount(self.value), baseline.unwrap_or_default(), targets, verdict.into()]
    }
}

/// Three significant digits, or a whole number with its thousands set apart.
pub fn number(value: f64) -> String {
    if value < 100.0 || !value.is_finite() {
        let decimals = (2.0 - value.abs().log10().floor()).clamp(0.0, 3.0) as usize;
        return format!("{value:.*}", if value.fract() == 0.0 { 0 } else { decimals });
    }
    let digits = format!("{value:.0}");
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

#[derive(Serialize)]
struct Section {
    group: &'static str,
    case: &'static str,
    about: &'static str,
    figures: Vec<Figure>,
    failure: Option<String>,
}

/// Prints each part as it is added.
#[derive(Serialize)]
pub struct Report {
    machine: Machine,
    database: &'static str,
    options: Value,
    cases: Vec<Section>,
}

impl Report {
    pub fn new(machine: Machine, options: &Options) -> Self {
        let database = if options.postgres.is_some() { "PostgreSQL" } else { "SQLite" };
        println!("{machine} The hub stores in {database}.");
        Self { machine, database, options: json!(options), cases: Vec::new() }
    }

    pub fn begin(&mut self, group: &'static str, case: &'static str, about: &'static str) {
        println!("\n{case}: {about}");
        self.cases.push(Section { group, case, about, figures: Vec::new(), failure: None });
    }

    pub fn add(&mut self, figure: Figure) {
        let [name, value, baseline, targets, verdict] = figure.cells();
        println!("{}", format!("  {name:<46} {value:>18}  {baseline:<42} {targets:<15} {verdict}").trim_end());
        self.section().figures.push(figure);
    }

    pub fn fail(&mut self, cause: &anyhow::Error) {
        println!("  FAILED: {cause:#}");
        self.section().failure = Some(format!("{cause:#}"));
    }

    pub fn is_good(&self) -> bool {
        self.cases.iter().all(|case| case.failure.is_none() && case.figures.iter().all(Figure::is_met))
    }

    pub fn markdown(&self) -> String {
        let mut page = format!("{} The hub stores in {}.\n", self.machine, self.database);
        for Section { case, about, figures, failure, .. } in &self.cases {
            page += &format!("\n### `{case}`\n\n{about}.\n\n");
            page += "| Figure | Synapse | Compared | Target | |\n|---|--:|---|---|---|\n";
            page.extend(figures.iter().map(|figure| format!("| {} |\n", figure.cells().join(" | "))));
            page.extend(failure.iter().map(|cause| format!("\n**Failed:** {cause}\n")));
        }
        page
    }

    /// The figures that stand beside a peer's.
    pub fn leads(&self) -> Vec<Lead> {
        let sections = self.cases.iter().filter(|section| section.group == "peers");
        sections.flat_map(|section| section.figures.iter().filter_map(|figure| figure.lead(section.case))).collect()
    }

    fn section(&mut self) -> &mut Section {
        self.cases.last_mut().expect("a case has begun")
    }
}
