//! The hub beside its peers, as one picture.

use crate::report::number;

const ROW: f64 = 28.0;
const WIDTH: f64 = 820.0;
/// Where the hub is level with a peer, and how far from there it is ten times ahead.
const LEVEL: f64 = 420.0;
const DECADE: f64 = 110.0;
const STYLE: &str = "text { font: 13px sans-serif; fill: #1f2328 } .ahead { fill: #0f766e } .behind { fill: #b45309 }";

/// How many times better than a peer the hub is, and is meant to be.
pub struct Lead {
    pub label: String,
    pub times: f64,
    pub target: f64,
}

/// A bar for each lead, on a logarithmic scale.
pub fn svg(leads: &[Lead]) -> String {
    let x = |times: f64| (LEVEL + DECADE * times.log10()).round();
    let (top, bottom) = (40.0, 40.0 + ROW * leads.len() as f64);
    let mut parts = vec![
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {}">"#, bottom + ROW),
        format!(r#"<style>{STYLE}</style><rect width="100%" height="100%" fill="white"/>"#),
        r#"<text x="12" y="24">How many times better than the peer the hub is. A black mark is the target.</text>"#
            .into(),
    ];
    for times in [1.0, 10.0, 100.0, 1000.0] {
        let (x, y, label) = (x(times), bottom + 18.0, number(times));
        parts.push(format!(r#"<path d="M{x} {top}V{bottom}" stroke="lightgray"/>"#));
        parts.push(format!(r#"<text x="{x}" y="{y}" text-anchor="middle">{label}×</text>"#));
    }
    for (row, Lead { label, times, target }) in leads.iter().enumerate() {
        let (y, end, mark) = (top + ROW * row as f64 + 5.0, x(*times), x(*target));
        let (class, baseline) = (if *times < 1.0 { "behind" } else { "ahead" }, y + 14.0);
        parts.push(format!(r#"<text x="12" y="{baseline}">{label}</text>"#));
        parts.push(format!(r#"<path class="{class}" d="M{LEVEL} {y}H{end}v18H{LEVEL}z"/>"#));
        parts.push(format!(r#"<path d="M{mark} {}v24" stroke="black" stroke-width="2"/>"#, y - 3.0));
        let after = end.max(mark).max(LEVEL) + 8.0;
        parts.push(format!(r#"<text x="{after}" y="{baseline}">{}×</text>"#, number(*times)));
    }
    parts.join("\n") + "\n</svg>\n"
}
