// The entry point of a circuit's worker.
import { serve } from "../rpc/server";
import { WitnessService } from "../witness/service";

serve(new WitnessService());
