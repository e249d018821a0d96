// Runs a scorer: its result is the exit status, and bad usage or a failed install gives 2.
export async function runMain(main) {
  try {
    process.exitCode = await main();
  } catch (error) {
    console.error(error.message);
    process.exitCode = 2;
  }
}
