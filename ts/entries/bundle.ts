// CommonJS cannot be split into chunks. So there every entry point lives in one bundle, and they share one `configure`
// and one set of workers. The package exposes only the small files that pick each entry point's names from it.
export * as arkworks from "./arkworks";
export * as index from "./index";
export * as kzg from "./kzg";
export * as msm from "./msm";
