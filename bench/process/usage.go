package process

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// tick is the unit of times in /proc, whatever the kernel's own is.
const tick = 10 * time.Millisecond

// Fields of /proc/PID/stat and statm, counted from zero after the command's name.
const (
	userTimeField, systemTimeField = 11, 12
	residentPagesField             = 1
)

// CPU is the processor time that the process has used so far.
func (p *Process) CPU() (time.Duration, error) {
	ticks, err := p.sum("stat", userTimeField, systemTimeField)
	return time.Duration(ticks) * tick, err
}

// Resident is the process's resident memory, in bytes.
func (p *Process) Resident() (float64, error) {
	pages, err := p.sum("statm", residentPagesField)
	return float64(pages * os.Getpagesize()), err
}

// PeakResident is the most resident memory that the process has had, in bytes.
func (p *Process) PeakResident() (float64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.child.Pid))
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes float64
	_, err = fmt.Sscan(rest, &kibibytes)
	return kibibytes * 1024, err
}

// RunForPeak runs a command to its end, and gives its PeakResident as of a moment before. What the kernel reports
// afterwards would include the parent's.
func RunForPeak(cmd *exec.Cmd) (peak float64, err error) {
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	for p := (&Process{child: cmd.Process}); ; {
		if now, err := p.PeakResident(); err == nil { // It fails once the process has ended.
			peak = now
		}
		select {
		case err := <-ended:
			return peak, err
		case <-time.After(5 * tick):
		}
	}
}

func (p *Process) sum(file string, fields ...int) (sum int, err error) {
	content, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", p.child.Pid, file))
	if err != nil {
		return 0, err
	}
	text := string(content)
	values := strings.Fields(text[strings.LastIndex(text, ")")+1:]) // The name may hold spaces.
	for _, field := range fields {
		value, err := strconv.Atoi(values[field])
		if err != nil {
			return 0, err
		}
		sum += value
	}
	return sum, nil
}
