//! `plot`, and the pages that the binary prints about itself.

use crate::run::{Folder, fails, shell, text};

#[test]
fn the_terminal_shows_each_kind_of_picture() {
    assert!(text("plot take-three 0..11").contains("|#...#...#...\n"));
    assert!(
        text("plot take-three 2..13 --wrap 4 --grundy")
            .contains(" 0 |  23\n 4 |0123\n 8 |0123\n12 |01\n")
    );
    assert!(
        text("plot take-three 0..5 --grundy").contains("3 |   *\n2 |  *\n1 | *   *\n0 |*   *\n")
    );
    assert!(text("plot wythoff 0..3 0..2").contains("2 |.#..\n1 |..#.\n0 |#...\n"));
    assert!(text("plot nim 0..10^6").contains("|:...."));
}

#[test]
fn a_png_has_one_block_of_colour_for_each_position() {
    let folder = Folder::new();
    let file = folder.path("map.PNG");
    text(&format!("plot pick 1..4 1..12 -o {file}"));
    let mut reader =
        png::Decoder::new(std::io::Cursor::new(std::fs::read(&file).unwrap())).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    let dark = pixels.chunks(3).filter(|pixel| *pixel == [0x08, 0x30, 0x6B]).count();
    let losses =
        crate::run::json("table pick 1..4 1..12 --summary")["losses"].as_u64().unwrap() as usize;
    assert_eq!(dark, losses * 36 * 36 + 14 * 14);
}

#[test]
fn a_million_points_stay_small_and_text_stays_text() {
    let folder = Folder::new();
    let (rules, file) = (folder.write("<b>&.game", text("games wythoff")), folder.path("plot.svg"));
    for inputs in [&*format!("{rules} 0..999 0..999"), "divisor 1..10^6 --grundy"] {
        text(&format!("plot {inputs} -o {file}"));
        let svg = std::fs::read_to_string(&file).unwrap();
        assert!(svg.len() < 500_000 && !svg.contains("<b>") && svg.ends_with("</svg>\n"));
    }
}

#[test]
fn a_plot_that_fails_harms_no_file() {
    fails("plot nim 5", 2, "one or two ranges");
    fails("plot nim 1..5 -o nim.gif", 2, ".svg or .png");
    fails("plot wythoff 1..5 1..5 --wrap 2", 2, "one range");
    fails("plot nim 1..5 -o absent/nim.svg", 4, "cannot write absent/nim.svg");
    let folder = Folder::new();
    let file = folder.write("kept.png", "before");
    let ran = shell(&format!("ulimit -f 1; \"$0\" plot wythoff 0..99 0..99 -o {file}"));
    assert_eq!(
        (ran.code, std::fs::read_to_string(&file).unwrap()),
        (4, "before".into()),
        "{}",
        ran.err
    );
    assert_eq!(folder.count(), 1);
}

#[test]
fn every_command_has_examples_completions_and_a_place_in_the_manual() {
    let (manual, completions) = (text("man"), text("completions bash"));
    for command in
        ["solve", "table", "explain", "play", "period", "pattern", "check", "plot", "games"]
    {
        assert!(
            text(&format!("{command} --help")).contains(&format!("Examples:\n  caniwin {command}"))
        );
        assert!(
            manual.contains(&format!("CANIWIN {}", command.to_uppercase()))
                && completions.contains(command)
        );
    }
}
