//! Every public name, used as a caller would. A change that breaks this file breaks them too.

use std::fs;
use std::time::Duration;

use gridturn::{Cell, CountQuery, FieldQuery, Grid, Margin, Pose, Query, Reason, Router, Rules};
use gridturn_io::{
    Answer, Cells, Coordinates, Error, ErrorKind, Format, GeoKeys, Georef, Kind, Legend, Map,
    QueryFile, QueryLine, ReadOptions, RouteFile, Separator, Unknown, available_memory,
    check_output, load, load_queries, load_route, load_rules, read, read_queries, read_route,
    read_rules, save, svg, write_json,
};

type Outcome = Result<(), Box<dyn std::error::Error>>;

fn open_map() -> Map {
    Map::new(Grid::new(2, 3).unwrap(), None)
}

fn json(answer: &Answer) -> String {
    let mut text = Vec::new();
    write_json(&mut text, answer).unwrap();
    String::from_utf8(text).unwrap()
}

#[test]
fn values_may_be_copied_and_cross_threads() {
    fn promise<T: Clone + std::fmt::Debug + Send + Sync>() {}
    promise::<(Answer, Error, ErrorKind, Georef, GeoKeys, Map, Coordinates, Kind)>();
    promise::<(Cells, Format, Legend, Separator, Unknown, ReadOptions)>();
    promise::<(QueryFile, QueryLine, RouteFile)>();
}

#[test]
fn options_keep_their_names() -> Outcome {
    use {Format::*, Separator as Gap};
    let formats = [Text, List, MovingAi, Npy, Png, Pgm, Ros, Asc, GeoTiff].map(|f| f.to_string());
    assert_eq!(formats.join(" "), "text list movingai npy png pgm ros asc geotiff");
    let gaps = [Gap::None, Gap::Space, Gap::Comma, Gap::Semicolon, Gap::Tab, Gap::Bar];
    assert_eq!(gaps.map(|gap| gap.to_string()).join(" "), "none space comma semicolon tab bar");
    assert_eq!(["classes".parse::<Cells>()?, "weights".parse()?], [Cells::Classes, Cells::Weights]);
    assert_eq!(["wall".parse::<Unknown>()?, "open".parse()?], [Unknown::Wall, Unknown::Open]);
    Ok(())
}

#[test]
fn maps() -> Outcome {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("map.csv");
    fs::write(&path, "title\n1;7\n9;2\n")?;
    let options = ReadOptions::new()
        .format(Format::Text)
        .cells(Cells::Weights)
        .legend("7=3,other=keep".parse::<Legend>()?)
        .nodata(9.0)
        .unknown(Unknown::Open)
        .skip_lines(1)
        .separator(Separator::Semicolon)
        .max_memory(available_memory());
    let map = load(&path, &options)?;
    assert_eq!((map.sources(), map.georef()), (&[path][..], None));
    assert!(map.notes().is_empty() && map.grid().is_blocked((1, 0)));
    assert_eq!(map.into_grid().weight((0, 1)), Some(3.0));

    let error = read(b"..\n.?\n", "typed", &ReadOptions::new()).unwrap_err();
    assert_eq!(
        (error.kind(), error.file(), error.line()),
        (ErrorKind::Input, Some("typed"), Some(2))
    );
    assert_eq!(Error::from(Grid::new(usize::MAX, 2).unwrap_err()).kind(), ErrorKind::Limit);
    let _ = [ErrorKind::Memory, ErrorKind::Os(std::io::ErrorKind::NotFound)];
    Ok(())
}

#[test]
fn places() -> Outcome {
    let keys = GeoKeys::new(vec![1], vec![2.0], "3".into());
    assert_eq!((keys.directory(), keys.doubles(), keys.ascii()), (&[1][..], &[2.0][..], "3"));
    let transform = [500.0, 10.0, 0.0, 900.0, 0.0, -10.0];
    let place = Georef::new(transform)?.with_epsg(32633).with_wkt("W").with_geo_keys(keys.clone());
    assert_eq!(
        (place.epsg(), place.wkt(), place.geo_keys()),
        (Some(32633), Some("W"), Some(&keys))
    );
    assert_eq!((place.transform(), place.cell_size()), (transform, (10.0, 10.0)));
    assert_eq!(place.to_world((0, 1)), (515.0, 895.0));
    assert_eq!(place.to_cell(515.0, 895.0), Some(Cell::new(0, 1)));

    let map = Map::new(Grid::new(2, 3)?, Some(place));
    assert_eq!(map.cell_at(515.0, 895.0)?, Cell::new(0, 1));
    let pose = map.parse_pose("0,1,E", Coordinates::Cells)?;
    assert_eq!(map.parse_pose("515,895,E", Coordinates::World)?, pose);
    Ok(())
}

#[test]
fn queries_routes_and_rules() -> Outcome {
    let (folder, map, cells) = (tempfile::tempdir()?, open_map(), Coordinates::Cells);
    let path = folder.path().join("file.json");
    let (start, goal) = (Pose::from((0, 0)), Pose::from((1, 2)));

    fs::write(&path, "turn-cost = 5")?;
    let rules = load_rules(&path, Rules::default())?;
    assert_eq!(
        read_rules(&fs::read(&path)?, "rules", Rules::default())?.to_toml(),
        rules.to_toml()
    );

    fs::write(&path, r#"{"from": [0, 0], "to": [1, 2], "via": [[1, 0]]}"#)?;
    assert!(read_queries(&fs::read(&path)?, "queries", &map, cells)?.notes().is_empty());
    let query = load_queries(&path, &map, cells)?.queries()[0].clone()?;
    assert_eq!((query.line(), query.start(), query.goal()), (1, start, goal));
    let route = Router::new(map.grid().clone(), rules)?.route(&query.to_query())?;

    check_output(&path, Kind::Route, map.sources())?;
    save(&path, &map, &Answer::from(&route))?;
    assert!(read_route(&fs::read(&path)?, "route", &map, cells)?.notes().is_empty());
    let file = load_route(&path, &map, cells)?;
    assert_eq!((file.cells(), file.via(), file.reached()), (route.cells(), route.via(), true));
    assert_eq!((file.start(), file.goal()), (Some(start), Some(goal)));
    Ok(())
}

#[test]
fn answers() -> Outcome {
    let (map, query) = (open_map(), Query::new());
    let router = Router::new(map.grid().clone(), Rules::preset("robot")?)?;

    let route = router.route(&query)?;
    let (cells, bend) = (route.cells(), route.bends()[0]);
    assert!(json(&Answer::from(&route)).contains(&format!(r#""bends":[[{bend}]]"#)));

    let field = router.field::<f64>(&FieldQuery::to(vec![route.goal()]).by_heading(true))?;
    let plain = Answer::field(field.values(), &[2, 3, 4], field.headings())?;
    assert_eq!(json(&Answer::from(&field)), json(&plain));

    let band = router.corridor(&query, Margin::Cost(0.0))?;
    assert!(json(&Answer::from(&band)).contains(r#""cost":4,"#));

    let count = router.count(&CountQuery::new().cheapest(true))?;
    assert!(json(&Answer::from(&count)).contains(r#""count":"2""#));
    assert!(
        json(&Answer::from((&count, std::slice::from_ref(&route))))
            .contains(r#""samples":[[[0,0],"#)
    );

    let check = router.check(cells, &query)?;
    assert!(json(&Answer::from((&check, cells))).contains(r#""valid":true"#));

    let none = Answer::no_route(Reason::Unreachable).with_stats(route.stats(), Duration::ZERO);
    assert!(json(&none).contains(r#""stats":"#));
    let marked = Answer::map().with_marks(&[route.start()], &[route.goal()], &[bend]);
    assert_ne!(svg(&map, &marked)?, svg(&map, &Answer::map())?);

    let _ = [Kind::Map, Kind::Count, Kind::Field, Kind::LayeredField, Kind::Corridor, Kind::Check];
    Ok(())
}
