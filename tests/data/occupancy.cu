// The toolkit's own answer. Arguments: the architecture, its warps and its shared KiB.
// Prints lines of: registers, shared bytes, barriers, block size, blocks that fit.
#include <cstdio>
#include <cstdlib>
#include <cuda_occupancy.h>
#include <initializer_list>

int main(int, char **argv)
{
    int sm = atoi(argv[1]);
    cudaOccDeviceProp device;
    device.computeMajor = sm / 10;
    device.computeMinor = sm % 10;
    device.maxThreadsPerBlock = 1024;
    device.maxThreadsPerMultiprocessor = 32 * atoi(argv[2]);
    device.regsPerBlock = device.regsPerMultiprocessor = 65536;
    device.warpSize = 32;
    device.numSms = 1;
    device.sharedMemPerBlock = 48 * 1024;
    device.sharedMemPerMultiprocessor = 1024 * atoi(argv[3]);
    device.reservedSharedMemPerBlock = sm >= 80 ? 1024 : 0;
    device.sharedMemPerBlockOptin = device.sharedMemPerMultiprocessor - device.reservedSharedMemPerBlock;
    cudaOccDeviceState state;
    cudaOccFuncAttributes kernel;
    kernel.maxThreadsPerBlock = 1024;
    kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
    for (kernel.numRegs = 4; kernel.numRegs < 256; kernel.numRegs += 7)
        for (int shared : {0, 100, 4097, 15000, 49152, 65536, 101376, 101377, 200000})
            for (int barriers : {0, 1, 3, 16})
                for (int block : {1, 32, 33, 96, 160, 256, 384, 1000, 1024}) {
                    cudaOccResult result;
                    kernel.numBlockBarriers = barriers;
                    kernel.maxDynamicSharedSizeBytes = shared;
                    if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state, block, shared))
                        return 1;
                    printf("%d %d %d %d %d\n", kernel.numRegs, shared, barriers, block,
                           result.activeBlocksPerMultiprocessor);
                }
}
