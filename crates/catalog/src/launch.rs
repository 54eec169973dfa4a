//! What stands between the chevrons of a launch.

use crate::Api;

/// One parameter of a launch's configuration, named as `cudaLaunchKernel` names it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct LaunchParameter {
    /// Its name.
    pub name: &'static str,
    /// Its type, its name and any default.
    pub declaration: &'static str,
    /// What it is for.
    pub summary: &'static str,
}

/// The parameters of a launch in `api`, which is HIP or else taken to be CUDA.
pub fn launch_parameters(api: Api) -> [LaunchParameter; 4] {
    let stream = if api == Api::Hip { "hipStream_t stream = 0" } else { "cudaStream_t stream = 0" };
    [
        ("gridDim", "dim3 gridDim", "The size of the grid, in blocks."),
        ("blockDim", "dim3 blockDim", "The size of each block, in threads."),
        ("sharedMem", "size_t sharedMem = 0", "The bytes of dynamic shared memory for each block."),
        ("stream", stream, "The stream that runs the kernel."),
    ]
    .map(|(name, declaration, summary)| LaunchParameter { name, declaration, summary })
}
