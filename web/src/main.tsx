import { render } from "preact";
import { App } from "./app";
import { start } from "./engine/engine";
import "./style/base.css";
import "./style/editor.css";
import "./style/results.css";

start();
const root = document.getElementById("app");
if (root) render(<App />, root);
