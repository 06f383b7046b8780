use std::io;
use std::path::Path;

use gridturn_io::{ErrorKind, Kind, ReadOptions, check_output, load};

use crate::*;

const NO_INPUTS: &[&Path] = &[];

fn names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn the_check_and_the_save_agree_on_formats() {
    let folder = tempfile::tempdir().unwrap();
    let costs = layered_costs();
    let cases = [
        (Kind::Map, Answer::map(), "svg png"),
        (Kind::Route, route(), "json csv geojson svg png"),
        (Kind::Routes, Answer::routes([None]), "json csv geojson svg png"),
        (Kind::Count, Answer::from(&count(1)), "json csv geojson svg png"),
        (Kind::Field, field(), "json csv npy asc tif TIFF svg png"),
        (Kind::LayeredField, layered(&costs), "json csv npy tif TIFF svg png"),
        (Kind::Corridor, corridor(), "json csv npy asc tif TIFF svg png"),
        (Kind::Check, Answer::check(&CELLS, &[], (None, 3, 0), []), "json svg png"),
    ];
    for (kind, answer, fitting) in cases {
        for extension in
            ["json", "csv", "geojson", "npy", "asc", "tif", "TIFF", "svg", "png", "txt", ""]
        {
            let path = folder.path().join(format!("{kind:?}")).with_extension(extension);
            let fits = fitting.split(' ').any(|name| name == extension);
            assert_eq!(check_output(&path, kind, NO_INPUTS).is_ok(), fits, "{path:?}");
            assert!(!path.exists());
            assert_eq!(save(&path, &plain_map(), &answer).is_ok(), fits, "{path:?}");
            assert_eq!(path.exists(), fits);
        }
    }
}

#[test]
fn a_refusal_names_the_file_and_what_would_do() {
    assert_eq!(
        check_output("out.npy", Kind::Route, NO_INPUTS).unwrap_err().to_string(),
        "out.npy: a route cannot be saved as .npy; use one of .json, .csv, .geojson, .svg, .png"
    );
}

#[test]
fn a_missing_folder_and_a_folder_in_the_way_are_found_early() {
    let folder = tempfile::tempdir().unwrap();
    let kind =
        |name| check_output(folder.path().join(name), Kind::Route, NO_INPUTS).unwrap_err().kind();
    assert_eq!(kind("missing/out.json"), ErrorKind::Os(io::ErrorKind::NotFound));
    fs::create_dir(folder.path().join("out.json")).unwrap();
    assert_eq!(kind("out.json"), ErrorKind::Os(io::ErrorKind::IsADirectory));
    assert_eq!(names(folder.path()), ["out.json"]);
}

#[test]
fn an_input_is_never_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name| folder.path().join(name);
    let text = "0,0,0\n1,0,0\n";
    fs::write(at("map.csv"), text).unwrap();
    fs::create_dir(at("inner")).unwrap();
    fs::hard_link(at("map.csv"), at("hard.csv")).unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink("map.csv", at("soft.csv")).unwrap();
    let map = load(at("map.csv"), &ReadOptions::new()).unwrap();
    let aliases = ["map.csv", "inner/../map.csv", "hard.csv", "soft.csv"].map(at);
    for alias in aliases.iter().filter(|alias| alias.exists()) {
        assert!(check_output(alias, Kind::Route, &[at("map.csv")]).is_err(), "{alias:?}");
        let error = save(alias, &map, &route()).unwrap_err().to_string();
        assert!(error.contains("would overwrite the input"), "{error}");
        assert_eq!(fs::read_to_string(alias).unwrap(), text);
    }
}

#[test]
fn a_failed_save_leaves_the_earlier_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("field.asc");
    fs::write(&path, "earlier").unwrap();
    let rotated = placed_map(Georef::new([0.0, 0.6, 0.8, 0.0, 0.8, -0.6]).unwrap());
    assert!(save(&path, &rotated, &field()).unwrap_err().to_string().contains("use .tif"));
    let other_size = Map::new(Grid::new(3, 2).unwrap(), None);
    for answer in [field(), corridor()] {
        assert!(save(&path, &other_size, &answer).unwrap_err().to_string().contains("3×2"));
    }
    assert_eq!(fs::read_to_string(&path).unwrap(), "earlier");
    assert_eq!(names(folder.path()), ["field.asc"]);
}

#[cfg(unix)]
#[test]
fn permissions_and_links_are_as_after_an_ordinary_write() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let at = |name| folder.path().join(name);
    let mode = |name| fs::metadata(at(name)).unwrap().permissions().mode() & 0o777;
    let set_mode = |mode| fs::set_permissions(at("new.csv"), PermissionsExt::from_mode(mode));
    fs::write(at("ordinary"), "").unwrap();
    save(at("new.csv"), &plain_map(), &route()).unwrap();
    assert_eq!(mode("new.csv"), mode("ordinary"));

    set_mode(0o640).unwrap();
    symlink("new.csv", at("link.csv")).unwrap();
    save(at("link.csv"), &plain_map(), &field()).unwrap();
    assert!(at("link.csv").is_symlink());
    assert_eq!(mode("new.csv"), 0o640);

    set_mode(0o440).unwrap();
    assert!(save(at("new.csv"), &plain_map(), &route()).is_err());
    assert!(fs::read_to_string(at("new.csv")).unwrap().starts_with("3,2,1"));
}
