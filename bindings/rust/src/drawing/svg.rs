//! A canvas of labelled boxes and curves, which is as large as what is on it.

use std::ops::{Add, Mul, Sub};

use super::blocks::{MONO, shortened};
use super::markup::{Markup, tag};

pub(super) const HALF_HEIGHT: f64 = 11.0;
const CHARACTER: f64 = 7.4;
const LONGEST_LABEL: usize = 28;
const LONGEST_DESCRIPTION: usize = 500;

#[derive(Clone, Copy, Default)]
pub(super) struct Point(pub f64, pub f64);

#[derive(Default)]
pub(super) struct Canvas {
    shapes: Vec<Markup>,
    /// The top left and the bottom right.
    corners: Option<(Point, Point)>,
}

/// Half the width of the box of a label.
pub(super) fn half_width(label: &str) -> f64 {
    let columns = |it: char| if it >= '\u{2e80}' { 1.7 } else { 1.0 };
    let width: f64 = shortened(label, LONGEST_LABEL).chars().map(columns).sum();
    (width * CHARACTER / 2.0 + 7.0).max(HALF_HEIGHT)
}

impl Canvas {
    pub fn label(&mut self, label: &str, centre: Point, is_faint: bool) {
        let half = Point(half_width(label), HALF_HEIGHT);
        let corner = centre - half;
        let frame = tag("rect").attribute("x", rounded(corner.0)).attribute("y", rounded(corner.1));
        let frame =
            frame.attribute("width", rounded(2.0 * half.0)).attribute("height", 2.0 * half.1);
        let fill = if is_faint { "fill-opacity:.06" } else { "fill-opacity:.2" };
        let look = ["fill:#4285f4;stroke:currentColor;stroke-opacity:.4", fill];
        self.shapes.push(frame.attribute("rx", 7).style(&look).empty());
        self.text(label, centre);
    }

    /// A label with no box. If it is cut short, the whole is a tooltip.
    pub fn text(&mut self, label: &str, centre: Point) {
        let half = Point(half_width(label), HALF_HEIGHT);
        self.include(centre - half);
        self.include(centre + half);
        let (short, long) =
            (shortened(label, LONGEST_LABEL), shortened(label, LONGEST_DESCRIPTION));
        let title = (short != long).then(|| tag("title").with(long));
        let text = tag("text").attribute("x", rounded(centre.0));
        let text = text.attribute("y", rounded(centre.1 + 4.0));
        self.shapes.push(text.with_all([short.into()].into_iter().chain(title)));
    }

    pub fn line(&mut self, from: Point, to: Point) {
        self.stroke(format!("M{from} L{to}"));
    }

    /// A Bézier curve with a head at its end.
    pub fn arrow(&mut self, points: [Point; 4]) {
        let [start, first, second, tip] = points;
        for step in 0..=8 {
            let between = |a: Point, b: Point| a + (b - a) * (f64::from(step) / 8.0);
            let middle = between(first, second);
            let (early, late) = (between(start, first), between(second, tip));
            self.include(between(between(early, middle), between(middle, late)));
        }
        self.stroke(format!("M{start} C{first} {second} {tip}"));
        let back = (second - tip).unit();
        let [left, right] = [-3.0, 3.0].map(|side| tip + back * 7.5 + back.turned() * side);
        self.shapes
            .push(tag("polygon").attribute("points", format!("{tip} {left} {right}")).empty());
    }

    /// The picture. Those who cannot see it are read the description.
    pub fn finish(self, description: &str) -> Markup {
        let (low, high) = self.corners.unwrap_or_default();
        let (corner, size) = (low - Point(2.0, 2.0), high - low + Point(4.0, 4.0));
        tag("svg")
            .attribute("xmlns", "http://www.w3.org/2000/svg")
            .attribute("viewBox", format!("{corner} {size}"))
            .attribute("width", rounded(size.0))
            .attribute("height", rounded(size.1))
            .attribute("role", "img")
            .attribute("aria-label", shortened(description, LONGEST_DESCRIPTION))
            .style(&[MONO, "display:block;font-size:12px;text-anchor:middle;fill:currentColor"])
            .with_all(self.shapes)
    }

    fn stroke(&mut self, steps: String) {
        let look = "fill:none;stroke:currentColor;stroke-opacity:.6";
        self.shapes.push(tag("path").attribute("d", steps).style(&[look]).empty());
    }

    fn include(&mut self, Point(x, y): Point) {
        let (low, high) = self.corners.unwrap_or((Point(x, y), Point(x, y)));
        self.corners =
            Some((Point(low.0.min(x), low.1.min(y)), Point(high.0.max(x), high.1.max(y))));
    }
}

fn rounded(number: f64) -> f64 {
    (number * 10.0).round() / 10.0
}

impl Point {
    /// Turned by a right angle.
    pub fn turned(self) -> Self {
        Self(self.1, -self.0)
    }

    fn unit(self) -> Self {
        self * (1.0 / self.0.hypot(self.1).max(f64::EPSILON))
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1)
    }
}

impl Mul<f64> for Point {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self(self.0 * factor, self.1 * factor)
    }
}

impl std::fmt::Display for Point {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{},{}", rounded(self.0), rounded(self.1))
    }
}
