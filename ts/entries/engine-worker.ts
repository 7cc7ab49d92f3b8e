// The entry point of an engine's worker, and of a thread of its pool.
import { thread } from "#thread";
import * as glue from "embedded:glue";
import { EngineService } from "../engine/service";
import { serve } from "../rpc/server";

serve(new EngineService(glue, () => thread.nextTask()));
