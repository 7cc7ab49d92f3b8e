// The entry point of a build that loads on demand.
import name from "embedded:name";
import build from "../engine/build";
import { registry } from "../engine/registry";

registry()[name] = build;
