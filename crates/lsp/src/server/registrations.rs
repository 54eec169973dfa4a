//! Asking the client to tell of changed settings and files, if it has declared that it can.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::client::Client;
use crate::settings;
use crate::transport::Output;

/// What the client has been asked to watch. Nothing is taken back, since the globs are few.
#[derive(Default)]
pub struct Registrations {
    count: u32,
    globs: HashSet<String>,
}

impl Registrations {
    pub fn watch_settings(&mut self, client: &Client, out: &mut Output) {
        if client.watches_settings {
            let options = json!({ "section": settings::SECTION });
            self.register("workspace/didChangeConfiguration", options, out);
        }
    }

    /// Asks for the files that match those of `globs` that are new.
    pub fn watch_files(
        &mut self,
        globs: impl Iterator<Item = String>,
        client: &Client,
        out: &mut Output,
    ) {
        let new = globs.filter(|glob| client.watches_files && self.globs.insert(glob.clone()));
        let watchers: Vec<Value> = new.map(|glob| json!({ "globPattern": glob })).collect();
        if !watchers.is_empty() {
            self.register("workspace/didChangeWatchedFiles", json!({ "watchers": watchers }), out);
        }
    }

    fn register(&mut self, method: &str, options: Value, out: &mut Output) {
        self.count += 1;
        let id = format!("warplight-{}", self.count);
        let registration = json!({ "id": id, "method": method, "registerOptions": options });
        out.request("client/registerCapability", Some(json!({ "registrations": [registration] })));
    }
}
