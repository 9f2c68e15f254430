// Usage: node watch.js fs|parcel PATH. Prints "ready", and then "EVENT NAME" for each event.
const fs = require("node:fs");
const path = require("node:path");

const [library, target] = process.argv.slice(2);

async function watch() {
  if (library === "fs") {
    fs.watch(target, (event, name) => console.log(event, name));
    return;
  }
  const report = (error, events) => {
    if (error) throw error;
    for (const event of events) console.log(event.type, path.relative(target, event.path));
  };
  await require("@parcel/watcher").subscribe(target, report, { backend: "inotify" });
}

watch().then(() => console.log("ready"));
