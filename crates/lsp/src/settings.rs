//! What the client sets. Like the flags of `check`, each target wins over `warplight.toml`.

use std::error::Error;

use serde_json::Value;
use warplight_check::{Product, Profile};

/// The name under which clients keep them.
pub const SECTION: &str = "warplight";

/// The setting that leaves the project's own names to another server, if it is `false`.
const PROJECT_NAMES: &str = "projectNames";

pub fn answers_project_names(section: &Value) -> bool {
    words(&section[PROJECT_NAMES]) != "false"
}

/// Reads the targets of the section, and says what is wrong with the settings that it leaves out.
pub fn read(section: &Value) -> (Profile, Vec<String>) {
    let (mut profile, mut faults) = (Profile::default(), Vec::new());
    for (key, value) in section.as_object().into_iter().flatten() {
        if let Err(fault) = set(&mut profile, key, &words(value)) {
            faults.push(format!("the setting {SECTION}.{key} is left out: {fault}"));
        }
    }
    (profile, faults)
}

fn set(profile: &mut Profile, key: &str, value: &str) -> Result<(), Box<dyn Error>> {
    let versions =
        |product: Product| (!value.is_empty()).then(|| product.parse_versions(value)).transpose();
    match key {
        "cuda" => profile.cuda = versions(Product::Cuda)?,
        "opencl" => profile.opencl = versions(Product::OpenCl)?,
        "openshmem" => profile.openshmem = versions(Product::OpenShmem)?,
        "arch" => {
            let names = value.split([',', ';', ' ']).filter(|name| !name.is_empty());
            profile.architectures = names.map(str::parse).collect::<Result<_, _>>()?;
        }
        PROJECT_NAMES if matches!(value, "" | "true" | "false") => {}
        PROJECT_NAMES => return Err("expected true or false".into()),
        _ => return Err("expected cuda, arch, opencl, openshmem or projectNames".into()),
    }
    Ok(())
}

/// Our section of `settings`. Some clients send it alone, and some with those of other servers.
pub fn section(settings: &Value) -> &Value {
    let is_ours = settings.as_object().is_some_and(|it| !it.values().all(Value::is_object));
    settings.get(SECTION).unwrap_or(if is_ours { settings } else { &Value::Null })
}

/// A value as it would be written on the command line.
fn words(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.trim().into(),
        Value::Array(items) => items.iter().map(words).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}
