package avrovet;

import java.util.List;

/** What the command has printed, and how it has ended. */
public final class Result {
  private static final int BLOCKED = 1;

  private final int status;
  private final List<String> report;
  private final boolean hasJunit;

  Result(int status, List<String> report, boolean hasJunit) {
    this.status = status;
    this.report = report;
    this.hasJunit = hasJunit;
  }

  /** A program that writes no report has checked nothing, whatever its status. */
  public boolean passed() {
    return status == 0 && hasJunit;
  }

  public boolean isBlocked() {
    return status == BLOCKED && hasJunit;
  }

  public List<String> report() {
    return report;
  }

  /** For a run that has not passed. */
  public String failure() {
    String headline = isBlocked()
        ? "avrovet blocks this change to the Avro schemas."
        : "avrovet could not check the Avro schemas (exit status " + status + ").";
    return headline + "\n\n" + String.join("\n", report);
  }
}
