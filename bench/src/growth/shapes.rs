//! The large problems of `shapes.txt`. The command line's tests include this file too.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// One shape in one format.
pub struct Shape {
    /// A file name, such as `lets.cav`.
    pub name: String,
    /// The full size.
    pub size: usize,
    template: &'static str,
}

pub fn all() -> Vec<Shape> {
    let (mut shapes, mut heading) = (Vec::new(), ("", 0));
    for line in include_str!("shapes.txt").lines() {
        match line.split_once(' ') {
            Some(("#", _)) | None => {}
            Some(("==", rest)) => {
                let (name, size) = rest.split_once(' ').expect("a heading has a size");
                heading = (name, size.parse().expect("a size is a number"));
            }
            Some((extension, template)) => {
                shapes.push(Shape {
                    name: format!("{}.{extension}", heading.0),
                    size: heading.1,
                    template: template.trim(),
                });
            }
        }
    }
    shapes
}

impl Shape {
    /// Writes the problem at this size, without holding it in memory.
    pub fn write(&self, size: usize, path: &Path) -> io::Result<()> {
        let mut file = BufWriter::new(File::create(path)?);
        for (at, piece) in
            self.template.replace("{n}", &size.to_string()).split(['«', '»']).enumerate()
        {
            for i in 0..if at % 2 == 1 { size } else { 1 } {
                let text =
                    piece.replace("{i}", &i.to_string()).replace("{j}", &(i + 1).to_string());
                file.write_all(text.as_bytes())?;
            }
        }
        file.flush()
    }
}
