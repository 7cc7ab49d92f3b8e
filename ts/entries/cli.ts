// The entry point of the command.
import { main } from "../cli/run";

void main();
