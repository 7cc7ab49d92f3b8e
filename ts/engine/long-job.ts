import { currentSettings } from "../settings";
import type { InputFile } from "../source/random-access";
import type { Phase, Task } from "../task";
import type { BuildName, JobRequest } from "./binding";
import { runJob } from "./job";
import { endTeam, startTeam } from "./team";

export interface LongJob {
  build: BuildName;
  request: (threads: number) => JobRequest;
  file: InputFile;
  /** Stands for the file's size in sizing the memory. */
  fileBytes: number;
  phase: Phase;
  onPiece: (piece: Uint8Array<ArrayBuffer>) => void;
}

/** Runs a job that streams its output, on a pool where there can be one. Its memory ends with it. */
export async function runLongJob(
  { build, request, file, fileBytes, phase, onPiece }: LongJob,
  task: Task,
): Promise<void> {
  const team = await startTeam({ build, settings: currentSettings(), fileBytes }, task);
  task.report(phase, 0);
  const meter = task.meters(phase, 1);
  await runJob(team.crew.first, request(team.threads), [file], task, (fraction) => meter(0, fraction), onPiece);
  await endTeam(team);
  task.report(phase, 1);
}
