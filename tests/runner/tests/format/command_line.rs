//! How `osier fmt` treats its arguments and the file system.
use crate::Folder;
use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

const UNTIDY: &str = "fn main( ){run( )}";
const TIDY: &str = "fn main() { run() }\n";
const BROKEN: &str = "fn main( ){\n  let = 1;\n}";

#[test]
fn the_working_folder_is_searched() {
    let (folder, elsewhere) = (Folder::new(), Folder::new());
    let (changed, kept) = (["a.osr", "deep/er/b c.osr"], ["notes.txt", ".hidden/c.osr"]);
    changed.iter().chain(&kept).for_each(|name| folder.write(name, UNTIDY));
    elsewhere.write("d.osr", UNTIDY);
    symlink(elsewhere.path(""), folder.path("link")).unwrap();
    symlink(".", folder.path("circle")).unwrap();
    assert_eq!(folder.fmt(&[], "", 0), Default::default());
    assert_eq!(changed.map(|name| folder.read(name)), [TIDY; 2]);
    assert_eq!(kept.map(|name| folder.read(name)), [UNTIDY; 2]);
    assert_eq!(elsewhere.read("d.osr"), UNTIDY);
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 6, "a draft is left behind");
}

#[test]
fn only_the_named_paths_are_formatted() {
    let folder = Folder::new();
    let names = ["script", "in/a.osr", "--check", "other.osr"];
    names.iter().for_each(|name| folder.write(name, UNTIDY));
    folder.fmt(&["script", "in/", "--", "--check"], "", 0);
    assert_eq!(names.map(|name| folder.read(name)), [TIDY, TIDY, TIDY, UNTIDY]);
}

#[test]
fn check_lists_files_in_order_and_changes_none() {
    let folder = Folder::new();
    let names: Vec<String> = (10..60).map(|number| format!("{number}.osr")).collect();
    names.iter().for_each(|name| folder.write(name, UNTIDY));
    folder.write("tidy.osr", TIDY);
    assert_eq!(folder.fmt(&["--check"], "", 1).0, names.join("\n") + "\n");
    assert_eq!(folder.fmt(&["10.osr", "./10.osr", "--check"], "", 1).0, "10.osr\n");
    assert!(names.iter().all(|name| folder.read(name) == UNTIDY));
    assert_eq!(folder.fmt(&["--check", "tidy.osr"], "", 0), Default::default());
}

#[test]
fn standard_input_goes_to_standard_output() {
    let folder = Folder::new();
    folder.write("a.osr", UNTIDY);
    assert_eq!(folder.fmt(&["-"], UNTIDY, 0).0, TIDY);
    assert_eq!(folder.fmt(&["-"], TIDY, 0).0, TIDY);
    assert_eq!(folder.fmt(&["--check", "-"], UNTIDY, 1).0, "<stdin>\n");
    assert_eq!(folder.fmt(&["--check", "-"], TIDY, 0).0, "");
    let (output, errors) = folder.fmt(&["-"], BROKEN, 1);
    assert!(output.is_empty() && errors.contains("<stdin>:2:7"), "{errors}");
    assert_eq!(folder.read("a.osr"), UNTIDY);
}

#[test]
fn a_bad_file_is_explained_and_stops_no_other() {
    let folder = Folder::new();
    folder.write("broken.osr", BROKEN);
    folder.write("latin.osr", b"// \xe9\nfn f( ){}");
    folder.write("untidy.osr", UNTIDY);
    let (_, errors) = folder.fmt(&["absent.osr", "."], "", 1);
    for part in ["broken.osr:2:7", "let = 1;", "latin.osr:1:4", "UTF-8", "absent.osr", "No such"] {
        assert!(errors.contains(part), "{part:?} is missing from {errors}");
    }
    assert_eq!(folder.read("broken.osr"), BROKEN);
    assert_eq!(fs::read(folder.path("latin.osr")).unwrap(), b"// \xe9\nfn f( ){}");
    assert_eq!(folder.read("untidy.osr"), TIDY);
}

#[test]
fn a_file_is_replaced_whole_with_its_permissions_and_links() {
    let folder = Folder::new();
    folder.write("real/a.osr", UNTIDY);
    let real = folder.path("real/a.osr");
    fs::set_permissions(&real, Permissions::from_mode(0o751)).unwrap();
    symlink("real/a.osr", folder.path("link.osr")).unwrap();
    let reader = fs::File::open(&real).unwrap();
    folder.fmt(&["link.osr"], "", 0);
    assert!(folder.path("link.osr").is_symlink());
    assert_eq!(folder.read("real/a.osr"), TIDY);
    assert_eq!(fs::metadata(&real).unwrap().mode() & 0o7777, 0o751);
    assert_eq!(std::io::read_to_string(reader).unwrap(), UNTIDY);
}

#[test]
fn a_formatted_file_is_not_touched() {
    let folder = Folder::new();
    folder.write("a.osr", TIDY);
    let stamp = || {
        let metadata = fs::metadata(folder.path("a.osr")).unwrap();
        (metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
    };
    let before = stamp();
    folder.fmt(&[], "", 0);
    assert_eq!(stamp(), before);
}

#[test]
fn a_wrong_call_gives_two_and_changes_nothing() {
    let folder = Folder::new();
    folder.write("a.osr", UNTIDY);
    assert!(folder.fmt(&["a.osr", "--width"], "", 2).1.contains("--width"));
    assert!(folder.fmt(&["a.osr", "-"], "", 2).1.contains("`-`"));
    assert!(folder.fmt(&["--help"], "", 0).0.contains("--check"));
    assert_eq!(folder.read("a.osr"), UNTIDY);
}
