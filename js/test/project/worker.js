import { load, Router } from "gridturn";

// The page posts at once, before this has been loaded.
addEventListener("message", ({ data }) => postMessage(new Router(load(data), { preset: "pedestrian" }).count()));
